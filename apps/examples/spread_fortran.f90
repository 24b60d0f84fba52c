! Four triangles around a node that is off centre, dealt out to the ranks. A rank may get none.
program spread_fortran
  use mpi
  use planish_mpi
  implicit none

  real(c_double), parameter :: square(2, 5) = reshape([0d0, 0d0, 1d0, 0d0, 1d0, 1d0, 0d0, 1d0, 0.9d0, 0.8d0], [2, 5])
  real(c_double), target :: points(2, 12)
  integer(c_int32_t), target :: triangles(3, 4)
  integer(c_int64_t), target :: node_ids(12)
  type(planish_mesh) :: mesh
  type(planish_piece) :: piece
  type(planish_report) :: report
  integer :: rank, ranks, error, cell, cells

  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  call mpi_comm_size(mpi_comm_world, ranks, error)

  ! Nodes with one global id are one node, on one rank or on several.
  cells = 0
  do cell = rank + 1, 4, ranks
    cells = cells + 1
    triangles(:, cells) = 3*cells - [2, 1, 0]
    node_ids(triangles(:, cells)) = [cell, mod(cell, 4) + 1, 5]
  end do
  points(:, :3*cells) = square(:, node_ids(:3*cells))

  call check(planish_mesh_init(mesh, c_sizeof(mesh)))
  mesh%points = c_loc(points)
  mesh%node_count = 3*cells
  mesh%connectivity = c_loc(triangles)
  mesh%cell_count = cells
  mesh%index_base = 1

  call check(planish_piece_init(piece, c_sizeof(piece)))
  piece%node_ids = c_loc(node_ids)

  call check(planish_report_init(report, c_sizeof(report)))
  call check(planish_mpi_smooth(mpi_comm_world, mesh, piece, report=report))
  if (rank == 0) print '(a, f5.3, a, f5.3)', 'worst cell ', report%before%worst, ' -> ', report%after%worst
  if (rank == 0) print '(a, f4.2, a, f4.2, a)', 'the node is now at (', points(1, 3), ', ', points(2, 3), ')'
  call mpi_finalize(error)

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= planish_ok) error stop planish_message()
  end subroutine

end program
