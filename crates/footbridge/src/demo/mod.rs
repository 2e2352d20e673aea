//! `demo`: a sample API on loopback, and Footbridge in front of it.

mod shop;

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};

use footbridge_actions::draft;
use footbridge_domain::{Role, new_token};
use footbridge_egress::Grants;
use footbridge_manage::storage::{Location, Storage};
use footbridge_manage::{DEFAULT_CALLS_A_MINUTE, Options, Source, Workspace};
use tokio::net::TcpListener;
use url::Url;

use crate::cli::Serving;
use crate::listen;
use crate::print::{self, Demo, Out};
use crate::server::Server;

const ANY_PORT: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0));
const APP: &str = "sample-shop";

/// Requests to try, each with what comes of it.
const EXAMPLES: [(&str, &str); 4] = [
    (
        "Which products are low on stock?",
        "a read, so it just runs",
    ),
    (
        "Raise the price of the kettle to 35",
        "a change, so you are asked first",
    ),
    (
        "Refund the latest order",
        "moves money, so you are always asked",
    ),
    ("Delete the teapot", "deletions are blocked"),
];

/// The sample's description, for an API at this address.
pub fn sample(url: &str) -> String {
    let url = url.trim_end_matches('/');
    let with_server = format!("servers:\n  - url: {url}\nsecurity:");
    include_str!("shop.yaml").replacen("security:", &with_server, 1)
}

/// The sample API, once it is running.
struct Shop {
    key: String,
    description: String,
    /// Allows its address, which is private.
    grants: Grants,
}

pub async fn run(address: Option<SocketAddr>, out: Out) -> anyhow::Result<()> {
    let shop = start_shop().await?;
    let folder = tempfile::Builder::new()
        .prefix("footbridge-demo-")
        .tempdir()?;
    let storage = Storage::open(Location::in_folder(folder.path())).await?;
    let workspace = storage.services();
    publish(&workspace, &shop).await?;
    let user = workspace.add_user("demo", Role::Admin).await?;
    let token = workspace.create_token(&user, None, None).await?.token;
    let sign_in_secret = workspace.entrance(&user).await?;

    let serving = Serving {
        public_url: None,
        rate_limit: DEFAULT_CALLS_A_MINUTE,
    };
    let server = Server::new(&workspace, bind(address).await?, &serving).await?;
    let url = server.site.url();
    if !out.as_json {
        print::raw(&introduction())?;
    }
    let demo = Demo {
        console_link: &format!("{url}/enter/{sign_in_secret}"),
        data_folder: folder.path(),
    };
    out.connection(APP, &format!("{url}/mcp/{APP}"), Some(&token), Some(demo))?;
    server.run(shop.grants, shop.description).await
}

async fn start_shop() -> anyhow::Result<Shop> {
    let listener = listen::bind(ANY_PORT).await?;
    let url: Url = format!("http://{}", listener.local_addr()?).parse()?;
    let key = new_token()?;
    tokio::spawn(axum::serve(listener, shop::router(key.clone())).into_future());

    let mut grants = Grants::default();
    grants.add(&url);
    Ok(Shop {
        key,
        description: sample(url.as_str()),
        grants,
    })
}

async fn publish(workspace: &Workspace, shop: &Shop) -> anyhow::Result<()> {
    let source = Source::Given("the sample".into(), shop.description.clone().into());
    let app = draft(source.load(&Default::default()).await?.api);
    let options = Options {
        examples: Some(EXAMPLES.map(|(request, _)| request.into()).into()),
        ..Options::default()
    };
    workspace
        .import(APP, app, &options, &shop.grants, false)
        .await?;
    let record = workspace.app(APP).await?;
    workspace
        .set_credential(&record, &record.draft, None, &shop.key)
        .await?;
    workspace.publish(APP, None).await?;
    Ok(())
}

/// Without an address, any free port will do where the usual one is taken.
async fn bind(address: Option<SocketAddr>) -> anyhow::Result<TcpListener> {
    if let Some(address) = address {
        return listen::bind(address).await;
    }
    match listen::bind(listen::DEFAULT.parse()?).await {
        Ok(listener) => Ok(listener),
        Err(_) => listen::bind(ANY_PORT).await,
    }
}

fn introduction() -> String {
    let examples = EXAMPLES
        .map(|(request, effect)| format!("  {request:39}{effect}\n"))
        .concat();
    format!(
        "Footbridge is serving Sample Shop, a small API that lives in this process. \
         Ask your agent:\n\n\
         {examples}\n\
         Stop with Ctrl-C, which removes the demo's store.\n\n"
    )
}
