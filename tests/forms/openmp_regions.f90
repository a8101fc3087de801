! OpenACC constructs inside OpenMP regions, which gfortran alone refuses.
program openmp_regions
  implicit none
  integer, parameter :: n = 40, threads = 3
  integer :: a(n, n, threads), b(n), total(threads), t, i, j, s, hits(1)

  a = 0
  !$acc data copy(a)
  !$omp parallel do num_threads(threads) private(s, b, hits) default(none) shared(a, total)
  do t = 1, threads
    !$acc parallel loop gang vector collapse(2) async(t)
    do j = 1, n
      do i = 1, n
        a(i, j, t) = i + j + t
      end do
    end do
    !$acc wait(t)

    s = 0
    hits = 0
    !$acc data create(b) copy(hits)
    !$acc kernels
    b = t
    !$acc end kernels
    !$acc parallel reduction(+:s)
    !$acc loop gang reduction(+:s)
    do 10 j = 1, n
      !$acc loop vector reduction(+:s)
      do 10 i = n, 1, -2
        s = s + b(i)
        !$acc atomic update
        hits(1) = hits(1) + 1
        !$acc end atomic
10  continue
    !$acc end parallel
    !$acc end data
    total(t) = s + hits(1)

    !$acc parallel loop
    do concurrent (integer :: k = 1:n, l = 1:n)
      a(k, l, t) = 2 * a(k, l, t)
    end do
    !$acc serial loop tile(2, 2)
    do j = 1, 2
      do i = 1, 2
        a(i, j, t) = a(i, j, t) + 1
      end do
    end do
    !$acc end serial loop
  end do
  !$acc end data

  do t = 1, threads
    if (total(t) /= (t + 1) * n * n / 2) error stop 1
    do j = 1, n
      do i = 1, n
        if (a(i, j, t) /= 2 * (i + j + t) + merge(1, 0, max(i, j) <= 2)) error stop 2
      end do
    end do
  end do
end program
