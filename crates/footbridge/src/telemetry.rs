//! The process's own log, and traces for OpenTelemetry.

use std::collections::HashMap;

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use footbridge_manage::TRACES;
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::{Instrument, Level};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::cli::LogFormat;

/// Sends the last traces when it is dropped.
pub struct Telemetry(Option<SdkTracerProvider>);

pub fn is_tracing() -> bool {
    [
        "OTEL_EXPORTER_OTLP_ENDPOINT",
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT",
    ]
    .iter()
    .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

fn provider() -> anyhow::Result<SdkTracerProvider> {
    let exporter = opentelemetry_otlp::SpanExporter::builder()
        .with_http()
        .build()?;
    let resource = Resource::builder()
        .with_service_name(std::env::var("OTEL_SERVICE_NAME").unwrap_or("footbridge".into()));
    Ok(SdkTracerProvider::builder()
        .with_batch_exporter(exporter)
        .with_resource(resource.build())
        .build())
}

pub fn start(format: LogFormat) -> anyhow::Result<Telemetry> {
    let provider = is_tracing().then(provider).transpose()?;
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_target(false);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    // The libraries' own logs hold URLs and arguments, so they stay off.
    let only = |target: &str| Targets::new().with_target(target, Level::INFO);
    let traces = provider.as_ref().map(|provider| {
        tracing_opentelemetry::layer()
            .with_tracer(provider.tracer("footbridge"))
            .with_location(false)
            .with_filter(only(TRACES))
            .boxed()
    });
    tracing_subscriber::registry()
        .with(Vec::from_iter(
            [lines
                .with_filter(only("footbridge").with_target("opentelemetry_sdk", Level::WARN))
                .boxed()]
            .into_iter()
            .chain(traces),
        ))
        .init();
    Ok(Telemetry(provider))
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.0.as_ref().map(SdkTracerProvider::shutdown) {
            tracing::warn!("the last traces were not sent: {error}");
        }
    }
}

/// Makes a request part of the trace that its `traceparent` header names.
pub async fn traced(request: Request, next: Next) -> Response {
    let span = tracing::info_span!(target: TRACES, "mcp", otel.kind = "server");
    let parent = request
        .headers()
        .get("traceparent")
        .and_then(|value| Some(("traceparent".to_owned(), value.to_str().ok()?.to_owned())));
    drop(
        span.set_parent(TraceContextPropagator::new().extract(&HashMap::<_, _>::from_iter(parent))),
    );
    next.run(request).instrument(span).await
}
