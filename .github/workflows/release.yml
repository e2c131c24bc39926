name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  linux-and-windows:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: release/build
        shell: bash -el {0}
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-windows
          path: dist/

  macos:
    runs-on: macos-15
    strategy:
      matrix:
        target: [aarch64-apple-darwin, x86_64-apple-darwin]
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add "$TARGET"
      - run: cargo test --locked
        if: matrix.target == 'aarch64-apple-darwin'
      - run: cargo build --release --locked --target "$TARGET"
      - run: release/pack "$TARGET" "target/$TARGET/release/kosumi"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/

  publish:
    if: github.ref_type == 'tag'
    needs: [linux-and-windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft dist/*
        env:
          GH_TOKEN: ${{ github.token }}
