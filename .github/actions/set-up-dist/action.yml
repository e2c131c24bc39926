name: Set up dist
description: Installs dist, and tells it where the installers will find the archives
runs:
  using: composite
  steps:
    - shell: bash
      env:
        URL: ${{ github.server_url }}/${{ github.repository }}
      run: |
        cargo install --locked cargo-dist@0.34.0
        perl -pi -e 'print qq($_ = "$ENV{URL}"\n) for /^license/ ? qw(homepage repository) : ()' Cargo.toml
