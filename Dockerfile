# Untested: it was written where no image could be built.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY crates crates
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home footbridge \
    && install --directory --owner footbridge --mode 700 /data
COPY --from=build /source/target/release/footbridge /usr/local/bin/
USER 10001
ENV FOOTBRIDGE_DATA=/data
VOLUME /data
EXPOSE 8765
ENTRYPOINT ["footbridge"]
CMD ["serve", "--listen", "0.0.0.0:8765"]
