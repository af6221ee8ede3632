"""Runs one scene on several machines, under `mpiexec`. mpi4py is imported only when there is a cluster."""
