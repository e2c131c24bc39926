name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

defaults:
  run:
    shell: bash

jobs:
  archives:
    strategy:
      matrix:
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked
      - uses: ./.github/actions/set-up-dist
      - run: |
          target=$(rustc --print host-tuple)
          dist build --artifacts local --target "$target" --output-format json > manifest.json
          mv manifest.json "target/distrib/$target-dist-manifest.json"
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.system }}
          path: |
            target/distrib/*.json
            target/distrib/*.tar.gz*
            target/distrib/*.zip*

  installers:
    needs: archives
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up-dist
      # The installers take the archives' hashes from their manifests.
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          path: target/distrib
          merge-multiple: true
      - run: dist build --artifacts global
      - uses: actions/upload-artifact@v4
        with:
          name: installers
          path: |
            target/distrib/kosumi-installer.*
            target/distrib/kosumi.rb

  wheels:
    strategy:
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: dist/

  pypi:
    if: github.ref_type == 'tag'
    needs: wheels
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: wheel-*
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1

  site:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    environment: github-pages
    permissions:
      contents: read
      id-token: write
      pages: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add wasm32-unknown-unknown
      - run: npm --prefix web run site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: web/dist
      - uses: actions/deploy-pages@v4

  publish:
    if: github.ref_type == 'tag'
    needs: [installers, wheels]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: "{archive-*,wheel-*,installers}"
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" dist/kosumi*
        env:
          GH_TOKEN: ${{ github.token }}
