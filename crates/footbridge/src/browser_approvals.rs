//! For `run` and `stdio`: approval pages that open in the user's own browser.

use std::net::SocketAddr;
use std::process::{Command, Stdio};
use std::sync::Arc;

use footbridge_identity::Site;
use footbridge_runtime::LocalApprovals;

use crate::listen;

/// Gives `None` where there is no browser to open, as on a server.
pub async fn start() -> anyhow::Result<Option<Arc<LocalApprovals>>> {
    let browser = std::env::var("BROWSER")
        .ok()
        .filter(|browser| !browser.is_empty());
    if browser.is_none() && !has_desktop() {
        return Ok(None);
    }
    let listener = listen::bind(SocketAddr::from(([127, 0, 0, 1], 0))).await?;
    let site = Site {
        listening: listener.local_addr()?,
        public_url: None,
    };
    let url = site.url();
    let approvals = Arc::new(LocalApprovals::new(move |secret| {
        let page = format!("{url}/approve/{secret}");
        match &browser {
            Some(browser) => open_with(browser, &page),
            None => open::that_detached(page).is_ok(),
        }
    }));
    let router = footbridge_console::local_router(approvals.clone(), site);
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(Some(approvals))
}

fn has_desktop() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Gives whether the browser started.
fn open_with(browser: &str, page: &str) -> bool {
    let mut command = Command::new(browser);
    // Standard output is the agent's, and a browser may print the address.
    command
        .arg(page)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let Ok(mut child) = command.spawn() else {
        return false;
    };
    std::thread::spawn(move || child.wait());
    true
}
