name: blockbench

# Holds the plugin to Blockbench's newest official release, so that a change there is found before a user meets it.
on:
  schedule:
    - cron: "23 5 * * 1,4"
  workflow_dispatch:
    inputs:
      tag:
        description: A release's tag, such as v5.2.0. Empty means the newest
        type: string

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  names:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci --prefix plugin
      - run: npm --prefix plugin run check-api -- latest

  replay:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, asset: "Blockbench_*.deb" }
          - { runner: windows-2022, asset: "Blockbench_x64_*.exe" }
          - { runner: macos-15, asset: "Blockbench_arm64_*.dmg" }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      BLOCKBENCH_MCP_GECKOLIB_PLUGIN: ${{ github.workspace }}/out/download/geckolib.js
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup default 1.95
      - run: cargo build --locked --package minecraft-blockbench-mcp

      - name: Download Blockbench and the GeckoLib plugin
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ inputs.tag }}
          ASSET: ${{ matrix.asset }}
        run: |
          gh release download ${TAG:+"$TAG"} --repo JannisX11/blockbench --pattern "$ASSET" --dir out/download
          gh api -H "Accept: application/vnd.github.raw" \
            repos/JannisX11/blockbench-plugins/contents/plugins/geckolib/geckolib.js >out/download/geckolib.js

      - name: Install on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb ./out/download/Blockbench_*.deb
          # The runner has neither a screen nor a graphics card.
          Xvfb :99 -screen 0 1280x800x24 &
          cat >out/download/blockbench <<'SCRIPT'
          #!/bin/sh
          exec blockbench --use-angle=swiftshader --enable-unsafe-swiftshader "$@"
          SCRIPT
          chmod +x out/download/blockbench
          printf '%s\n' DISPLAY=:99 "BLOCKBENCH_MCP_BLOCKBENCH_PATH=$PWD/out/download/blockbench" >>"$GITHUB_ENV"
      - name: Install on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\Blockbench"
          Start-Process -Wait (Get-Item out/download/Blockbench_*.exe).FullName -ArgumentList "/S", "/D=$folder"
          Add-Content $env:GITHUB_ENV "BLOCKBENCH_MCP_BLOCKBENCH_PATH=$folder\Blockbench.exe"
      - name: Install on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -nobrowse -mountpoint out/image out/download/Blockbench_*.dmg
          cp -R out/image/Blockbench.app "$RUNNER_TEMP"
          hdiutil detach out/image
          echo "BLOCKBENCH_MCP_BLOCKBENCH_PATH=$RUNNER_TEMP/Blockbench.app/Contents/MacOS/Blockbench" >>"$GITHUB_ENV"

      - name: Replay the suites
        run: >-
          target/debug/minecraft-blockbench-mcp replay --out out/reports/replay
          --blockbench-path "$BLOCKBENCH_MCP_BLOCKBENCH_PATH" --geckolib-plugin "$BLOCKBENCH_MCP_GECKOLIB_PLUGIN"
      - name: Compare with the mock on generated calls
        if: ${{ !cancelled() }}
        run: >-
          target/debug/minecraft-blockbench-mcp differential --calls 500 --out out/reports/differential
          --blockbench-path "$BLOCKBENCH_MCP_BLOCKBENCH_PATH" --geckolib-plugin "$BLOCKBENCH_MCP_GECKOLIB_PLUGIN"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: reports-${{ matrix.runner }}
          path: out/reports
