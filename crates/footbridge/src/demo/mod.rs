//! `demo`: a sample API on loopback, and Footbridge in front of it.

mod shop;

use std::net::SocketAddr;
use std::sync::Arc;

use footbridge_gateway::actions::{Credential, draft};
use footbridge_gateway::{
    Access, Caller, DEFAULT_CALLS_A_MINUTE, Gateway, Grants, LiveApp, OneApp, Options, Served, Source,
    new_token,
};
use footbridge_mcp::Site;
use tokio_util::sync::CancellationToken;

use crate::{listen, print};

const INTRODUCTION: &str = "\
Footbridge is serving Sample Shop, a small API that lives in this process. Ask your agent:

  Which products are low on stock?       a read, so it just runs
  Raise the price of the kettle to 35    a change, so you are asked first
  Refund the latest order                moves money, so you are always asked
  Delete the teapot                      deletions are blocked

Stop with Ctrl-C.
";

pub async fn run(address: Option<SocketAddr>, as_json: bool) -> anyhow::Result<()> {
    let any_port = SocketAddr::from(([127, 0, 0, 1], 0));
    let (shop_listener, shop_key) = (listen::bind(any_port).await?, new_token()?);
    let base_url: url::Url = format!("http://{}", shop_listener.local_addr()?).parse()?;
    tokio::spawn(axum::serve(shop_listener, shop::router(shop_key.clone())).into_future());

    let mut grants = Grants::default();
    grants.add(&base_url);
    let source = Source::Given("the sample".into(), include_str!("shop.yaml").into());
    let mut app = draft(source.load(&grants, None).await?);
    Options { base_url: Some(base_url), ..Options::default() }.apply(&mut app)?;
    let live = LiveApp::new(app, &grants, Some(Credential::new(&shop_key)?))?;

    let listener = match listen::bind(address.map_or_else(|| listen::DEFAULT.parse(), Ok)?).await {
        Err(_) if address.is_none() => listen::bind(any_port).await?,
        bound => bound?,
    };
    let (site, token) = (Site { listening: listener.local_addr()?, public_url: None }, new_token()?);
    if !as_json {
        print::raw(&format!("{INTRODUCTION}\n"))?;
    }
    print::connection("sample-shop", &format!("{}/mcp", site.url()), Some(&token), as_json)?;
    let admission = OneApp::new(
        Access { caller: Arc::new(Caller::operator()), app: Served::new("", live) },
        Some(&token),
    );
    let stopping = CancellationToken::new();
    let router = footbridge_mcp::router(
        Arc::new(Gateway::new(DEFAULT_CALLS_A_MINUTE)?),
        admission,
        site,
        stopping.clone(),
    );
    listen::serve(listener, router, stopping).await
}
