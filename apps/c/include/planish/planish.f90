! Fortran declarations for planish.h, which documents each name. Compile this file with your program.
module planish
  use, intrinsic :: iso_c_binding
  implicit none

  enum, bind(c)
    enumerator :: planish_ok = 0, planish_error_argument, planish_error_mesh, planish_error_device
    enumerator :: planish_error_memory, planish_error_other
    enumerator :: planish_memory_host = 0, planish_memory_device
    enumerator :: planish_backend_auto = 0, planish_backend_cpu, planish_backend_cuda
    enumerator :: planish_method_optimize = 0, planish_method_laplacian, planish_method_midpoint
    enumerator :: planish_target_auto = 0, planish_target_shape, planish_target_input, planish_target_metric
    enumerator :: planish_target_reference, planish_target_orthogonal
    enumerator :: planish_field_quantity = 0, planish_field_classes, planish_field_depth, planish_field_elevation
    enumerator :: planish_boundary_fixed = 0, planish_boundary_slide
    enumerator :: planish_stop_converged = 0, planish_stop_sweep_limit, planish_stop_cancelled, planish_stop_work_limit
  end enum

  type, bind(c) :: planish_field
    type(c_ptr) :: values
    integer(c_int64_t) :: components
  end type

  type, bind(c) :: planish_mesh
    integer(c_size_t) :: struct_size
    type(c_ptr) :: points
    integer(c_int64_t) :: node_count
    type(c_ptr) :: connectivity
    integer(c_int64_t) :: cell_count
    integer(c_int32_t) :: dimension, stride, integer_size, index_base, nodes_per_cell, memory
    type(c_ptr) :: stream, offsets
    integer(c_int64_t) :: connectivity_length
    type(c_ptr) :: regions, pinned, lines, line_tags
    integer(c_int64_t) :: line_count
    type(c_ptr) :: fields
    integer(c_int64_t) :: field_count
    type(c_ptr) :: metric
    integer(c_int32_t) :: metric_components, single_precision
    type(c_ptr) :: quality_before, quality, colors
    type(c_ptr) :: target_quality_before, target_quality, field_changes
    type(c_ptr) :: reference, adapt
    integer(c_int64_t) :: adapt_components
    type(c_ptr) :: adapted_metric
    type(c_ptr) :: new_connectivity, labels, cell_fields
    integer(c_int64_t) :: cell_field_count, order
    type(c_ptr) :: field_kinds, max_changes
  end type

  type, bind(c) :: planish_options
    integer(c_size_t) :: struct_size
    integer(c_int32_t) :: backend, threads, device, method, target, boundary, fit_metric, lonlat, z_as_field, sweeps
    real(c_double) :: tolerance, metric_scale, corner_angle, max_move
    type(c_funptr) :: on_progress
    type(c_ptr) :: user_data
    integer(c_int64_t) :: every
    real(c_double) :: only_below, no_data
    integer(c_int32_t) :: fit_far_metric, assess
    integer(c_int64_t) :: flip
    real(c_double) :: feature_angle, max_deviation
  end type

  type, bind(c) :: planish_statistics
    real(c_double) :: min, worst, p1, mean, min_angle, max_angle
    integer(c_int64_t) :: inverted, min_cell
  end type

  type, bind(c) :: planish_assessment
    real(c_double) :: min_edge, max_area_ratio, max_non_orthogonality, target_worst, target_mean
    integer(c_int64_t) :: target_min_cell, max_valence
  end type

  type, bind(c) :: planish_report
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: free_nodes
    integer(c_int32_t) :: colors, backend, method, target, sweeps, stop
    type(planish_statistics) :: before, after
    real(c_double) :: transfer_seconds, setup_seconds, smooth_seconds
    type(planish_assessment) :: assessed_before, assessed_after
    real(c_double) :: move, size_change, layer_change
    integer(c_int64_t) :: flips, left_out, surface
    real(c_double) :: deviation
    real(c_double) :: max_cosine_before, max_cosine, mean_cosine_before, mean_cosine
    integer(c_int64_t) :: skewed_edges_before, skewed_edges
    real(c_double) :: min_time_step_before, min_time_step, depth_change, volume_change
    integer(c_int64_t) :: wet_dry
  end type

  interface
    integer(c_int) function planish_mesh_init(mesh, size) bind(c)
      import
      type(planish_mesh), intent(out) :: mesh
      integer(c_size_t), value :: size
    end function

    integer(c_int) function planish_options_init(options, size) bind(c)
      import
      type(planish_options), intent(out) :: options
      integer(c_size_t), value :: size
    end function

    integer(c_int) function planish_report_init(report, size) bind(c)
      import
      type(planish_report), intent(out) :: report
      integer(c_size_t), value :: size
    end function

    ! `mesh` has no intent: with intent(in), compilers assume that the arrays it points to do not change.
    integer(c_int) function planish_smooth(mesh, options, report) bind(c)
      import
      type(planish_mesh) :: mesh
      type(planish_options), optional :: options
      type(planish_report), intent(inout), optional :: report
    end function

    integer(c_int) function planish_quality(mesh, options, statistics) bind(c)
      import
      type(planish_mesh) :: mesh
      type(planish_options), optional :: options
      type(planish_statistics), intent(out) :: statistics
    end function

    integer(c_int) function planish_assess(mesh, options, statistics, assessment) bind(c)
      import
      type(planish_mesh) :: mesh
      type(planish_options), optional :: options
      type(planish_statistics), intent(out) :: statistics
      type(planish_assessment), intent(out) :: assessment
    end function

    integer(c_int) function planish_smoother_create(mesh, options, smoother) bind(c)
      import
      type(planish_mesh) :: mesh
      type(planish_options), optional :: options
      type(c_ptr), intent(out) :: smoother
    end function

    integer(c_int) function planish_smoother_smooth(smoother, report) bind(c)
      import
      type(c_ptr), value :: smoother
      type(planish_report), intent(inout), optional :: report
    end function

    subroutine planish_smoother_destroy(smoother) bind(c)
      import
      type(c_ptr), value :: smoother
    end subroutine
  end interface

  private :: from_c

contains

  function planish_message() result(text)
    character(len=:), allocatable :: text
    interface
      type(c_ptr) function message() bind(c, name="planish_message")
        import
      end function
    end interface

    text = from_c(message())
  end function

  ! `index` counts from 0, as in C.
  function planish_code(index) result(text)
    integer(c_int32_t), intent(in) :: index
    character(len=:), allocatable :: text
    interface
      type(c_ptr) function code(index) bind(c, name="planish_code")
        import
        integer(c_int32_t), value :: index
      end function
    end interface

    text = from_c(code(index))
  end function

  function from_c(string) result(text)
    type(c_ptr), intent(in) :: string
    character(len=:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(string) bind(c)
        import
        type(c_ptr), value :: string
      end function
    end interface

    call c_f_pointer(string, letters, [strlen(string)])
    allocate (character(len=size(letters)) :: text)
    text = transfer(letters, text)
  end function

end module
