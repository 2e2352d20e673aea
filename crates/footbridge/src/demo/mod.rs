//! `demo`: a sample API on loopback, and Footbridge in front of it.

mod shop;

use std::net::SocketAddr;

use footbridge_gateway::actions::draft;
use footbridge_gateway::store::{Location, Role};
use footbridge_gateway::{DEFAULT_CALLS_A_MINUTE, Grants, Options, Source, Workspace, new_token};

use crate::cli::Serving;
use crate::listen;
use crate::print::{self, Out};
use crate::server::Server;

const APP: &str = "sample-shop";

const INTRODUCTION: &str = "\
Footbridge is serving Sample Shop, a small API that lives in this process. Ask your agent:

  Which products are low on stock?       a read, so it just runs
  Raise the price of the kettle to 35    a change, so you are asked first
  Refund the latest order                moves money, so you are always asked
  Delete the teapot                      deletions are blocked
";

pub async fn run(address: Option<SocketAddr>, out: Out) -> anyhow::Result<()> {
    let any_port = SocketAddr::from(([127, 0, 0, 1], 0));
    let (shop_listener, shop_key) = (listen::bind(any_port).await?, new_token()?);
    let base_url: url::Url = format!("http://{}", shop_listener.local_addr()?).parse()?;
    tokio::spawn(axum::serve(shop_listener, shop::router(shop_key.clone())).into_future());

    let mut grants = Grants::default();
    grants.add(&base_url);
    let source = Source::Given("the sample".into(), include_str!("shop.yaml").into());
    let app = draft(source.load(&Default::default()).await?.api);

    let folder = tempfile::Builder::new().prefix("footbridge-demo-").tempdir()?;
    let workspace = Workspace::open(Location { folder: folder.path().into(), url: None, keys: None }).await?;
    workspace
        .import(APP, app, &Options { base_url: Some(base_url), ..Options::default() }, &grants, false)
        .await?;
    let record = workspace.app(APP).await?;
    workspace.set_credential(&record, &record.draft, None, &shop_key).await?;
    workspace.publish(APP, None).await?;
    let token =
        workspace.create_token(&workspace.add_user("demo", Role::Admin).await?, None, None).await?.token;

    let listener = match listen::bind(address.map_or_else(|| listen::DEFAULT.parse(), Ok)?).await {
        Err(_) if address.is_none() => listen::bind(any_port).await?,
        bound => bound?,
    };
    let server =
        Server::new(&workspace, listener, &Serving { public_url: None, rate_limit: DEFAULT_CALLS_A_MINUTE })
            .await?;
    if !out.as_json {
        let store = format!("See its calls with: footbridge log {APP} --data {}", folder.path().display());
        print::raw(&format!("{INTRODUCTION}\n{store}\nStop with Ctrl-C, which removes that store.\n\n"))?;
    }
    out.connection(APP, &format!("{}/mcp/{APP}", server.site.url()), Some(&token))?;
    server.run().await
}
