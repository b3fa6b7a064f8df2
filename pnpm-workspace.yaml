packages:
  - packages/*
  - apps/*
  - test
  - bench

allowBuilds:
  # It ships its builds, and its install script only looks for one.
  "@photostructure/sqlite": false
  esbuild: true
