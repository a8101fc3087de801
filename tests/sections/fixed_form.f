C     Directives in fixed form, in a program that is typed implicitly.
      USE OPENACC
      DIMENSION M(4,4), N(4,4)
      COMPLEX, ALLOCATABLE :: Z(:)
      COMMON /STATE/ LEVEL
      M = 1
      N = 1
      LEVEL = 1
C$ACC ENTER DATA COPYIN(M, N, LEVEL)
      M = 0
      N = 0
      LEVEL = 0
      DO 10 I = 1, 2
c$acc update self(m(i,                                                  SEQ00010
C     A comment between the lines, and blanks that mean nothing.
*$ACC1  2 : 4 : 2 ), LEV EL) IF_PRESENT                                 SEQ00020
!$acc& async(1)
   10 CONTINUE
C$ACC WAIT
      IF (SUM(M) .NE. 4 .OR. SUM(M(1:2,2::2)) .NE. 4) STOP 1
      IF (LEVEL .NE. 1) STOP 2
      I = 0
      INCLUDE 'fetch_row.fi'
      IF (SUM(N) .NE. 4 .OR. SUM(N(3,:)) .NE. 4) STOP 3
      Z = [(1,2), (3,4)]
C$ACC ENTER DATA COPYIN(Z)
      Z = 0
      GO TO 20
      STOP 4
  2 0 CALL ACC_UPDATE_SELF(
     !  Z % IM)
      IF (ANY(ABS(Z - [(0,2), (0,4)]) .GT. 0)) STOP 5
      END
