! Fortran declarations for planish_mpi.h, which documents each name. Compile this file after planish.f90.
! `ranks` is the communicator as `use mpi` has it; with `use mpi_f08`, pass its mpi_val.
module planish_mpi
  use planish
  implicit none

  type, bind(c) :: planish_piece
    integer(c_size_t) :: struct_size
    type(c_ptr) :: node_ids, cell_ids, ghost_cells
  end type

  interface
    integer(c_int) function planish_piece_init(piece, size) bind(c)
      import
      type(planish_piece), intent(out) :: piece
      integer(c_size_t), value :: size
    end function

    integer(c_int) function planish_mpi_smooth(ranks, mesh, piece, options, report) &
        bind(c, name="planish_mpi_smooth_f")
      import
      integer(c_int), value :: ranks
      type(planish_mesh) :: mesh
      type(planish_piece) :: piece
      type(planish_options), optional :: options
      type(planish_report), intent(inout), optional :: report
    end function

    integer(c_int) function planish_mpi_quality(ranks, mesh, piece, options, statistics) &
        bind(c, name="planish_mpi_quality_f")
      import
      integer(c_int), value :: ranks
      type(planish_mesh) :: mesh
      type(planish_piece) :: piece
      type(planish_options), optional :: options
      type(planish_statistics), intent(out) :: statistics
    end function

    integer(c_int) function planish_mpi_smoother_create(ranks, mesh, piece, options, smoother) &
        bind(c, name="planish_mpi_smoother_create_f")
      import
      integer(c_int), value :: ranks
      type(planish_mesh) :: mesh
      type(planish_piece) :: piece
      type(planish_options), optional :: options
      type(c_ptr), intent(out) :: smoother
    end function

    integer(c_int) function planish_mpi_smoother_smooth(smoother, report) bind(c)
      import
      type(c_ptr), value :: smoother
      type(planish_report), intent(inout), optional :: report
    end function

    subroutine planish_mpi_smoother_destroy(smoother) bind(c)
      import
      type(c_ptr), value :: smoother
    end subroutine
  end interface

end module
