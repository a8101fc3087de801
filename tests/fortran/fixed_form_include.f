C     openacc_lib.h is valid in fixed form too.
      PROGRAM FIXED
      IMPLICIT NONE
      INCLUDE 'openacc_lib.h'
      INTEGER A(2,2)
      A = 1
      CALL ACC_COPYIN(A)
      A = 0
      CALL ACC_UPDATE_SELF(A(2,:))
      IF (ANY(A(1,:) .NE. 0) .OR. ANY(A(2,:) .NE. 1)) STOP 1
      END
