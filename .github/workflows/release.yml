name: release

# A tag v<version> makes a draft release holding every archive and the npm tarball.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      matrix:
        # The oldest Ubuntu on offer, as an executable needs at least the glibc it was built on.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable
      - name: Link the C runtime in, so that no redistributable is needed
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >>"$GITHUB_ENV"
      - run: ci/package archive
      - if: runner.os != 'Windows'
        run: ci/check-packages archive
      - if: runner.os == 'Windows'
        run: target/release/minecraft-blockbench-mcp.exe smoke --mock
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.runner }}
          path: out/packages/*
          if-no-files-found: error

  release:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: archive-*
          merge-multiple: true
          path: out/packages
      - run: ci/package npm
      - run: ci/check-packages npm
      - if: github.ref_type == 'tag'
        working-directory: out/packages
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # Fails if the tag is not the version in Cargo.toml.
          test -f "minecraft-blockbench-mcp-${GITHUB_REF_NAME#v}.tgz"
          sha256sum minecraft-blockbench-mcp-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file ../../CHANGELOG.md ./*
