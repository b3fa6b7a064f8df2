packages:
  - packages/*
  - apps/*
  - test
  - bench

allowBuilds:
  esbuild: true
