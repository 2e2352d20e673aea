//! MCP on standard input and output.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use footbridge_runtime::{Access, Admitted, Gateway};
use futures_util::future::BoxFuture;
use rmcp::model::{ClientRequest, JsonRpcMessage};
use rmcp::service::{RxJsonRpcMessage, ServerInitializeError, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleServer, ServiceExt};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio_util::io::StreamReader;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::exact;
use crate::handler::Handler;
use crate::limits::MAX_MESSAGE_BYTES;

/// Wrapping a message's arguments escapes them once more, which may double their size.
const MAX_WRAPPED_LINE_BYTES: usize = 2 * MAX_MESSAGE_BYTES;

/// Keeps the end of input from the SDK until every call has its result. The SDK would wait only a
/// few seconds for them, and a change may take longer.
struct Draining<T> {
    transport: T,
    calls: TaskTracker,
    input_ended: CancellationToken,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Draining<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        self.transport.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        let received = self
            .input_ended
            .run_until_cancelled(self.transport.receive())
            .await;
        let Some(mut message) = received.flatten() else {
            self.input_ended.cancel();
            self.calls.close();
            self.calls.wait().await;
            return None;
        };
        if let JsonRpcMessage::Request(request) = &message
            && matches!(request.request, ClientRequest::CallToolRequest(_))
        {
            // The token goes with the request to its handler, and is dropped when that returns.
            message.insert_extension(self.calls.token());
        }
        Some(message)
    }

    fn close(&mut self) -> impl Future<Output = Result<(), Self::Error>> + Send {
        self.transport.close()
    }
}

/// The input, with each line rewritten by [`exact::wrap`].
fn with_wrapped_arguments(input: impl AsyncRead + Send + Unpin) -> impl AsyncRead + Send + Unpin {
    let lines = futures_util::stream::try_unfold(BufReader::new(input), |mut input| async move {
        // A line past the limit goes on in pieces, and the SDK refuses it as a whole.
        let mut limited = (&mut input).take(MAX_MESSAGE_BYTES as u64);
        let mut line = Vec::new();
        if limited.read_until(b'\n', &mut line).await? == 0 {
            return io::Result::Ok(None);
        }
        let line = exact::wrap(&line).unwrap_or(line);
        Ok(Some((Bytes::from(line), input)))
    });
    StreamReader::new(Box::pin(lines))
}

/// Reads until the client closes its end, or `stopping` is cancelled. Returns once the calls that
/// were read have ended, and have been answered if the client still listens.
pub fn serve_stdio(
    gateway: Arc<Gateway>,
    access: Access,
    stopping: CancellationToken,
) -> BoxFuture<'static, io::Result<()>> {
    // An `async fn` is compiled in the crate that awaits it. The box keeps the SDK's code here.
    Box::pin(serve(gateway, access, stopping))
}

async fn serve(
    gateway: Arc<Gateway>,
    access: Access,
    stopping: CancellationToken,
) -> io::Result<()> {
    let (input, output) = rmcp::transport::io::stdio_pipes();
    let transport = AsyncRwTransport::new_server(with_wrapped_arguments(input), output)
        .with_max_line_length(MAX_WRAPPED_LINE_BYTES);
    let calls = TaskTracker::new();
    let input_ended = stopping.child_token();
    let transport = Draining {
        transport,
        calls: calls.clone(),
        input_ended: input_ended.clone(),
    };
    let handler = Handler {
        gateway,
        admitted: Admitted::App(access),
        input_ended: input_ended.clone(),
    };
    let served = match handler.serve(transport).await {
        Ok(running) => match running.waiting().await {
            Ok(_reason) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        },
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    };
    // The SDK also gives up for reasons of its own, with calls still on their way.
    input_ended.cancel();
    calls.close();
    calls.wait().await;
    served
}
