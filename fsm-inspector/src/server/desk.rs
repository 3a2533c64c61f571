//! Who may ask, and what each path gives. It only reads.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use httparse::Request;

use crate::hub::Hub;
use crate::log::{Extent, lock};
use crate::page;
use crate::trace::Trace;

pub(super) struct Desk {
    hub: Arc<Hub>,
    run: String,
}

pub(super) struct Reply {
    pub status: &'static str,
    pub kind: &'static str,
    pub body: String,
}

impl Reply {
    pub fn refusal(status: &'static str, why: &str) -> Self {
        Self { status, kind: "text/plain", body: why.into() }
    }
}

impl Desk {
    pub fn new(hub: &Arc<Hub>) -> Self {
        Self { hub: Arc::clone(hub), run: RandomState::new().hash_one(0).to_string() }
    }

    pub fn reply(&self, request: &Request<'_, '_>) -> Reply {
        if !is_local(request) {
            Reply::refusal(
                "403 Forbidden",
                "The inspector answers only its own page, at 127.0.0.1 or localhost.",
            )
        } else if !matches!(request.method, Some("GET" | "HEAD")) {
            Reply::refusal("405 Method Not Allowed", "The inspector can only be read.")
        } else if let Some((kind, body)) = request.path.and_then(|it| self.answer(it)) {
            Reply { status: "200 OK", kind, body }
        } else {
            Reply::refusal("404 Not Found", "There is nothing here.")
        }
    }

    fn answer(&self, url: &str) -> Option<(&'static str, String)> {
        let (hub, path) = (&*self.hub, url.split('?').next()?);
        let trace = match path.split('/').collect::<Vec<_>>()[..] {
            ["", ""] => return Some(("text/html", page::live())),
            ["", "save"] => return Some(("text/html", page::saved(hub))),
            ["", "trace"] => hub.whole_trace(Extent::From(0)),
            // The page keeps charts, and asks for one that it lacks.
            ["", "agents"] => Trace { charts: Vec::new(), ..hub.whole_trace(Extent::LastStep) },
            ["", "agents", id, from] => {
                let log = hub.log(id.parse().ok()?)?;
                log.ask();
                Trace { charts: Vec::new(), ..hub.trace(&[log], Extent::From(from.parse().ok()?)) }
            }
            ["", "charts", id] => {
                let chart = lock(&hub.charts).get(id.parse().ok()?)?;
                Trace { charts: vec![chart], ..hub.trace(&[], Extent::LastStep) }
            }
            _ => return None,
        };
        Some(("application/json", page::to_json(&Trace { run: Some(&self.run), ..trace })))
    }
}

/// Another site's script sends its own `Origin`, or its own `Host` if its name leads here. The port is free, for tunnels.
fn is_local(request: &Request<'_, '_>) -> bool {
    let values = |name| {
        let named = request.headers.iter().filter(move |it| it.name.eq_ignore_ascii_case(name));
        named.map(|it| str::from_utf8(it.value).unwrap_or_default())
    };
    let [host] = values("Host").collect::<Vec<_>>()[..] else { return false };
    let (name, port) =
        host.rsplit_once(':').filter(|_| !host.ends_with(']')).unwrap_or((host, "80"));
    ["127.0.0.1", "[::1]", "localhost"].iter().any(|it| name.eq_ignore_ascii_case(it))
        && port.parse::<u16>().is_ok()
        && values("Origin").all(|origin| origin.strip_prefix("http://") == Some(host))
}
