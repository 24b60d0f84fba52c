! Four triangles around a node that is off centre, counted from 1.
program smooth_fortran
  use planish
  implicit none

  real(c_double), target :: points(2, 5) = reshape([0d0, 0d0, 1d0, 0d0, 1d0, 1d0, 0d0, 1d0, 0.9d0, 0.8d0], [2, 5])
  integer(c_int32_t), target :: triangles(3, 4) = reshape([1, 2, 5, 2, 3, 5, 3, 4, 5, 4, 1, 5], [3, 4])
  type(planish_mesh) :: mesh
  type(planish_options) :: options
  type(planish_report) :: report

  call check(planish_mesh_init(mesh, c_sizeof(mesh)))
  mesh%points = c_loc(points)
  mesh%node_count = size(points, 2)
  mesh%connectivity = c_loc(triangles)
  mesh%cell_count = size(triangles, 2)
  mesh%index_base = 1

  call check(planish_options_init(options, c_sizeof(options)))
  options%target = planish_target_shape

  call check(planish_report_init(report, c_sizeof(report)))
  call check(planish_smooth(mesh, options, report))
  print '(a, f5.3, a, f5.3)', 'worst cell ', report%before%worst, ' -> ', report%after%worst
  print '(a, f4.2, a, f4.2, a)', 'the node is now at (', points(1, 5), ', ', points(2, 5), ')'

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= planish_ok) error stop planish_message()
  end subroutine

end program
