name: Release

on:
  push:
    tags: ["v*"]

jobs:
  build:
    strategy:
      matrix:
        include:
          # An older system, so that the binaries run on Debian 12 and Raspberry Pi OS.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: copydesk-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.94 --profile minimal
      - run: cargo +1.94 build --locked --release
      - name: Pack the binary, its man pages and its completions
        run: |
          mkdir -p "$NAME/completions"
          cp -r target/release/copydesk README.md CHANGELOG.md LICENSE-* docs "$NAME"
          "$NAME/copydesk" man "$NAME/man"
          for shell in bash zsh fish; do
            "$NAME/copydesk" completions "$shell" > "$NAME/completions/copydesk.$shell"
          done
          tar czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: "*.tar.gz"

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md." -- *.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
