//! For `run` and `stdio`: approval pages that open in the user's own browser.

use std::net::SocketAddr;
use std::process::{Command, Stdio};
use std::sync::Arc;

use footbridge_manage::{LocalApprovals, Site};

use crate::listen;

/// `None` where there is no browser to open, as on a server.
pub async fn start() -> anyhow::Result<Option<Arc<LocalApprovals>>> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let browser = std::env::var("BROWSER")
        .ok()
        .filter(|browser| !browser.is_empty());
    if browser.is_none()
        && !cfg!(any(windows, target_os = "macos"))
        && !is_set("DISPLAY")
        && !is_set("WAYLAND_DISPLAY")
    {
        return Ok(None);
    }
    let listener = listen::bind(SocketAddr::from(([127, 0, 0, 1], 0))).await?;
    let site = Site {
        listening: listener.local_addr()?,
        public_url: None,
    };
    let url = site.url();
    let desk = Arc::new(LocalApprovals::new(move |secret| {
        let page = format!("{url}/approve/{secret}");
        let Some(browser) = &browser else {
            return open::that_detached(page).is_ok();
        };
        // Standard output is the agent's, and a browser may print the address.
        let started = Command::new(browser)
            .arg(page)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        started
            .map(|mut browser| std::thread::spawn(move || browser.wait()))
            .is_ok()
    }));
    tokio::spawn(
        axum::serve(
            listener,
            footbridge_console::local_router(desk.clone(), site),
        )
        .into_future(),
    );
    Ok(Some(desk))
}
