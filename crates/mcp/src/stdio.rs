//! MCP on standard input and output.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use footbridge_gateway::{Access, Admitted, Gateway};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio_util::io::StreamReader;

use crate::handler::Handler;
use crate::{MAX_MESSAGE_BYTES, exact};

/// Returns when the client closes its end.
pub async fn serve_stdio(gateway: Arc<Gateway>, access: Access) -> io::Result<()> {
    let (input, output) = rmcp::transport::io::stdio_pipes();
    // A line past the limit goes on in pieces, and the SDK refuses it as a whole.
    let lines = futures_util::stream::try_unfold(BufReader::new(input), |mut input| async move {
        let mut line = Vec::new();
        (&mut input).take(MAX_MESSAGE_BYTES as u64).read_until(b'\n', &mut line).await?;
        io::Result::Ok((!line.is_empty()).then(|| (Bytes::from(exact::wrap(&line).unwrap_or(line)), input)))
    });
    let transport = AsyncRwTransport::new_server(StreamReader::new(Box::pin(lines)), output)
        .with_max_line_length(2 * MAX_MESSAGE_BYTES);
    match (Handler { gateway, admitted: Admitted::App(access) }).serve(transport).await {
        Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}
