packages:
  - packages/*
  - apps/*
  - tooling/*

# The root cannot list it as a dependency: npm reads that list to install from a git URL, and knows no `workspace:`.
publicHoistPattern:
  - '@zb/config'

# None of these needs its install script: their binaries come as optional dependencies.
allowBuilds:
  esbuild: false
  msgpackr-extract: false
  pnpm: false
  webgpu: false

# Only its interpreter of FBX is used, which needs no engine.
packageExtensions:
  '@babylonjs/loaders':
    peerDependenciesMeta:
      '@babylonjs/core': { optional: true }
      babylonjs-gltf2interface: { optional: true }
