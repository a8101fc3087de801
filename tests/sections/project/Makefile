FFLAGS += -Iinclude -MMD -MP
CPPFLAGS += -MMD -MP

main: main.o fetch.o columns.o fetch_module.o
	$(FC) $^ -o $@

%.o: %.f90
	$(FC) -c $<

fetch_module.o: fetch_module.F90 columns.o
	$(FC) $(FFLAGS) -c $< -o $@

-include $(wildcard *.d)
