{
  global:
    cu[A-Z]*;
    stand_in_*;
  local:
    *;
};
