//! MCP's stateless revision by hand, so that a test can send what no real client would.

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub token: String,
    pub can_ask: bool,
    pub http: reqwest::Client,
}

/// A whole JSON-RPC response.
#[derive(Debug)]
pub struct Reply(pub Value);

impl Client {
    pub fn new(url: &str, token: &str) -> Self {
        let http = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .tls_certs_only([])
            .build()
            .unwrap();
        Self {
            url: url.to_owned(),
            token: token.to_owned(),
            can_ask: true,
            http,
        }
    }

    /// `params` is members of a JSON object as text, each followed by a comma.
    pub fn request(&self, method: &str, params: &str) -> reqwest::RequestBuilder {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": if self.can_ask {
                json!({"elicitation": {}})
            } else { json!({}) },
        });
        self.http
            .post(&self.url)
            .bearer_auth(&self.token)
            .header("accept", "application/json, text/event-stream")
            .header("content-type", "application/json")
            .header("mcp-protocol-version", "2026-07-28")
            .header("mcp-method", method)
            .body(format!(
                r#"{{"jsonrpc":"2.0","id":1,"method":"{method}",
                    "params":{{{params}"_meta":{meta}}}}}"#
            ))
    }

    pub async fn tools(&self) -> Vec<Value> {
        let reply = read(self.request("tools/list", "")).await;
        reply.0["result"]["tools"]
            .as_array()
            .unwrap_or_else(|| panic!("{reply:?}"))
            .clone()
    }

    pub async fn tool_names(&self) -> Vec<String> {
        self.tools()
            .await
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }

    pub async fn call(&self, tool: &str, arguments: impl ToString) -> Reply {
        self.call_with(tool, &arguments.to_string(), "").await
    }

    /// Repeats a call with the user's answer to its question.
    pub async fn answer(
        &self,
        tool: &str,
        arguments: impl ToString,
        ticket: &str,
        answer: Value,
    ) -> Reply {
        let more = format!(
            r#""requestState":{},"inputResponses":{},"#,
            json!(ticket),
            json!({"approve": answer})
        );
        self.call_with(tool, &arguments.to_string(), &more).await
    }

    pub async fn approve(&self, tool: &str, arguments: impl ToString, ticket: &str) -> Reply {
        self.answer(
            tool,
            arguments,
            ticket,
            json!({"action": "accept", "content": {"approve": true}}),
        )
        .await
    }

    /// Calls, and approves if asked.
    pub async fn call_approving(&self, tool: &str, arguments: impl ToString) -> Reply {
        let (arguments, reply) = (arguments.to_string(), self.call(tool, arguments).await);
        match reply.0["result"]["requestState"].as_str() {
            Some(ticket) => self.approve(tool, arguments, ticket).await,
            None => reply,
        }
    }

    async fn call_with(&self, tool: &str, arguments: &str, more: &str) -> Reply {
        let params = format!(r#""name":"{tool}","arguments":{arguments},{more}"#);
        read(self.request("tools/call", &params).header("mcp-name", tool)).await
    }
}

async fn read(request: reqwest::RequestBuilder) -> Reply {
    let text = request.send().await.unwrap().text().await.unwrap();
    Reply(serde_json::from_str(&text).unwrap_or_else(|_| panic!("not JSON: {text}")))
}

impl Reply {
    fn block(&self, at: usize) -> &str {
        self.0["result"]["content"][at]["text"]
            .as_str()
            .unwrap_or_default()
    }

    #[track_caller]
    pub fn text(&self) -> &str {
        assert!(
            self.0["result"]["content"].is_array() && self.0["result"]["isError"] != true,
            "{self:?}"
        );
        self.block(0)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }

    pub fn note(&self) -> &str {
        self.block(1)
    }

    #[track_caller]
    pub fn error(&self) -> &str {
        assert_eq!(self.0["result"]["isError"], true, "{self:?}");
        self.block(0)
    }

    #[track_caller]
    pub fn ticket(&self) -> &str {
        self.0["result"]["requestState"]
            .as_str()
            .unwrap_or_else(|| panic!("nothing was asked: {self:?}"))
    }

    pub fn question(&self) -> &str {
        self.0["result"]["inputRequests"]["approve"]["params"]["message"]
            .as_str()
            .unwrap()
    }
}
