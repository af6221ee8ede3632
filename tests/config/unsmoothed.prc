# For the programs that tests start and whose pictures they do not look at.
cave-antialias 0
