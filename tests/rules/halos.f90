! Exact sections in `update`, through every kind of variable. It needs the wrapper.
module halo_cases
  use cases
  use openacc
  implicit none
  type cell
    integer :: before = 0, wanted = 0, vector(3) = 0
    integer, allocatable :: list(:)
  end type
  type patch
    integer :: tag = 0
    integer, allocatable :: u(:, :)
    integer, pointer :: view(:, :) => null()
    integer :: fixed(n, n) = 0
    type(cell), allocatable :: cells(:)
  end type
contains
  logical function only_last_row(u)
    integer :: u(:, :)
    only_last_row = all(u(n, :) == 1) .and. all(u(:n - 1, :) == 0)
  end function

  subroutine last_row_of_components(q)
    integer :: q
    type(patch) :: p(2)
    allocate (p(2)%u(n, n), p(2)%view(n, n), source=1)
    p(2)%fixed = 1
    !$acc enter data copyin(p)
    !$acc enter data copyin(p(2)%u, p(2)%view)
    p(2)%u = 0; p(2)%view = 0; p(2)%fixed = 0
    !$acc update self(p(2)%u(n, :), p(2)%view(n, :), p(2)%fixed(n, :)) async(q)
    !$acc exit data delete(p(2)%u, p(2)%view) async(q)
    !$acc exit data delete(p) async(q)
    !$acc wait
    call check(only_last_row(p(2)%u) .and. only_last_row(p(2)%view))
    call check(only_last_row(p(2)%fixed))
    deallocate (p(2)%view)
  end subroutine

  subroutine fetch_of_object(this, q)
    class(patch) :: this
    integer :: q
    !$acc update self(this%u(n, :)) async(q)
  end subroutine

  subroutine last_row_of_an_object(q)
    integer :: q
    type(patch) :: p
    allocate (p%u(n, n), source=1)
    !$acc data copyin(p%u)
    p%u = 0
    call fetch_of_object(p, q)
    !$acc wait
    !$acc end data
    call check(only_last_row(p%u))
  end subroutine

  subroutine fetch_optional(q, u)
    integer :: q
    integer, optional :: u(:, :)
    !$acc update self(u(n, :)) async(q) if(present(u))
  end subroutine

  subroutine last_row_of_an_optional(q)
    integer :: q, u(n, n)
    u = 1
    !$acc data copyin(u)
    u = 0
    call fetch_optional(q)
    call fetch_optional(q, u)
    !$acc wait
    !$acc end data
    call check(only_last_row(u))
  end subroutine

  subroutine component_beside_attached_lists(q)
    integer :: q, k
    type(patch) :: p
    allocate (p%cells(n))
    p%cells(2)%list = from(0)
    !$acc enter data copyin(p)
    !$acc enter data copyin(p%cells)
    !$acc enter data copyin(p%cells(2)%list)
    !$acc parallel loop present(p) async(q)
    do k = 1, n
      p%cells(k)%before = -1
      p%cells(k)%wanted = p%cells(2)%list(k)
      p%cells(k)%vector = k
    end do
    !$acc update self(p%cells(:)%wanted, p%cells(2:n:2)%vector(2)) async(q)
    !$acc wait
    call check(all(p%cells%wanted == from(0)) .and. all(p%cells%before == 0))
    call check(all(p%cells(4)%vector == [0, 4, 0]))
    !$acc update self(p%cells(2:n:2)) async(q)
    !$acc exit data delete(p%cells(2)%list) async(q)
    !$acc exit data delete(p%cells) async(q)
    !$acc exit data delete(p) async(q)
    !$acc wait
    call check(all(p%cells(2)%list == from(0)) .and. p%cells(2)%before == -1)
  end subroutine

  subroutine fetch_by_routine(u, q)
    integer :: u(:, :), q
    call acc_update_self_async(u, q)
  end subroutine

  subroutine strided_dummy_by_routine(q)
    integer :: q, u(n, n)
    u = 1
    !$acc data copyin(u)
    u = 0
    call fetch_by_routine(u(n:n, :), q)
    !$acc wait
    !$acc end data
    call check(only_last_row(u))
  end subroutine

  subroutine pointer_to_a_component_of_each_element(q)
    type point
      integer :: x, y, z
    end type
    integer :: q
    type(point), target :: points(n)
    integer, pointer :: y(:)
    points = point(1, 2, 3)
    y => points%y
    !$acc data copyin(points)
    points = point(0, 0, 0)
    !$acc update self(y) async(q)
    !$acc wait
    !$acc end data
    call check(all(points%y == 2) .and. all(points%x == 0) .and. all(points%z == 0))
  end subroutine

  subroutine row_in_a_common_block(q)
    integer :: q, u(n, n), after(n)
    common/halo/u, after
    u = 1; after = 1
    !$acc data copyin(/halo/)
    u = 0; after = 0
    !$acc update self(u(n, :)) async(q)
    !$acc wait
    !$acc end data
    call check(only_last_row(u) .and. all(after == 0))
  end subroutine

  subroutine enter_any_rank(a, q)
    integer, contiguous :: a(..)
    integer :: q
    call acc_copyin_async(a, q)
  end subroutine

  subroutine fill_plane(a, q)
    integer :: a(:, :), q, i, j
    !$acc parallel loop collapse(2) present(a) async(q)
    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        a(i, j) = 1
      end do
    end do
  end subroutine

  subroutine exit_any_rank(a, q)
    integer :: a(..), q
    call acc_copyout_async(a, q)
  end subroutine

  subroutine assumed_rank(q)
    integer :: q, a(n, n)
    a = 0
    call enter_any_rank(a, q)
    call fill_plane(a, q)
    call exit_any_rank(a, q)
    !$acc wait
    call check(all(a == 1) .and. .not. acc_is_present(a))
  end subroutine

  subroutine halos_go_up_and_down_on_two_queues()
    integer :: u(n, n), i, j, step
    u = 0
    !$acc data copy(u)
    do step = 1, 3
      !$acc update self(u(2, :)) async(1)
      !$acc update self(u(n - 1, :)) async(2)
      !$acc wait(1, 2)
      u(n, :) = u(2, :) + 1; u(1, :) = u(n - 1, :) + 1
      !$acc update device(u(1, :)) async(1)
      call acc_update_device_async(u(n, :), 2)
      !$acc parallel loop collapse(2) wait(2) async(1)
      do j = 1, n
        do i = 2, n - 1
          u(i, j) = u(1, j) + u(n, j)
        end do
      end do
      !$acc wait(1) async(2)
    end do
    !$acc wait
    !$acc end data
    call check(all(u(2:n - 1, :) == 14) .and. all(u(1, :) == 7))
  end subroutine

  subroutine bare_async_takes_the_default_queue()
    integer :: a(n), i
    call acc_set_default_async(3)
    a = 0
    !$acc enter data copyin(a) async
    !$acc parallel loop present(a) async
    do i = 1, n
      a(i) = i
    end do
    !$acc update self(a(1:n:2)) async
    call acc_update_self_async(a(2:n:2), acc_async_noval)
    !$acc exit data delete(a) async
    call acc_wait(3)
    call check(all(a == from(1)))
    call acc_set_default_async(acc_async_default)
  end subroutine
end module

program halos
  use halo_cases
  implicit none
  call on_both('last_row_of_components', last_row_of_components)
  call on_both('last_row_of_an_object', last_row_of_an_object)
  call on_both('last_row_of_an_optional', last_row_of_an_optional)
  call on_both('component_beside_attached_lists', component_beside_attached_lists)
  call on_both('strided_dummy_by_routine', strided_dummy_by_routine)
  call on_both('pointer_to_a_component_of_each_element', pointer_to_a_component_of_each_element)
  call on_both('row_in_a_common_block', row_in_a_common_block)
  call on_both('assumed_rank', assumed_rank)
  if (wanted('halos_go_up_and_down_on_two_queues')) call halos_go_up_and_down_on_two_queues()
  if (wanted('bare_async_takes_the_default_queue')) call bare_async_takes_the_default_queue()
  call require_a_case()
end program
