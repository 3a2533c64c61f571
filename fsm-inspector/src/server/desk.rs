//! Who may ask, and what each path gives. Only a sandbox takes input.

use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::sync::{Arc, Weak};

use httparse::Request;
use serde::Serialize;

use crate::hub::{Hub, Steered};
use crate::log::{Extent, lock};
use crate::page;
use crate::trace::Trace;

/// In bytes.
const LONGEST_INPUT: usize = 4096;
const JSON: &str = "application/json";

/// A trace, with what only a live page needs.
#[derive(Serialize)]
struct Live<'a> {
    #[serde(flatten)]
    trace: Trace<'a>,
    /// Tells a game from the same game after a restart.
    run: &'a str,
    controls: Option<serde_json::Value>,
}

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

    pub fn reply(&self, request: &Request<'_, '_>, body: impl Read) -> Reply {
        if !is_local(request) {
            Reply::refusal(
                "403 Forbidden",
                "The inspector answers only its own page, at 127.0.0.1 or localhost.",
            )
        } else if let (Some("POST"), Some("/input"), Some(sandbox)) =
            (request.method, request.path, self.sandbox())
        {
            self.steer(&*sandbox, request, body)
        } else if !matches!(request.method, Some("GET" | "HEAD")) {
            Reply::refusal("405 Method Not Allowed", "The inspector can only be read.")
        } else if let Some((kind, body)) = request.path.and_then(|it| self.answer(it)) {
            Reply { status: "200 OK", kind, body }
        } else {
            Reply::refusal("404 Not Found", "There is nothing here.")
        }
    }

    fn sandbox(&self) -> Option<Arc<dyn Steered>> {
        self.hub.sandbox.get().and_then(Weak::upgrade)
    }

    fn steer(
        &self,
        sandbox: &dyn Steered,
        request: &Request<'_, '_>,
        mut body: impl Read,
    ) -> Reply {
        // A browser names the origin of every POST, and `is_local` has seen that it is this page.
        if values(request, "Origin").next().is_none() {
            return Reply::refusal(
                "403 Forbidden",
                "The sandbox takes input only from its own page.",
            );
        }
        let length = values(request, "Content-Length").next().and_then(|it| it.parse().ok());
        let Some(length @ ..=LONGEST_INPUT) = length else {
            return Reply::refusal(
                "413 Content Too Large",
                "An input needs a length, of at most 4 KiB.",
            );
        };
        let mut input = vec![0; length];
        let read = body.read_exact(&mut input).map_err(|_| "The input is cut short.".into());
        match read.and_then(|()| sandbox.steer(&input)) {
            Ok(()) => {
                let body = self.live(self.hub.trace(&[], Extent::LastStep));
                Reply { status: "200 OK", kind: JSON, body }
            }
            Err(why) => Reply::refusal("400 Bad Request", &why),
        }
    }

    fn live(&self, trace: Trace<'_>) -> String {
        page::to_json(&Live {
            trace,
            run: &self.run,
            controls: self.sandbox().map(|it| it.controls()),
        })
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
                let chart = lock(&hub.charts).all().find(|it| id.parse() == Ok(it.id))?;
                Trace { charts: vec![chart], ..hub.trace(&[], Extent::LastStep) }
            }
            _ => return None,
        };
        Some((JSON, self.live(trace)))
    }
}

/// Another site's script sends its own `Origin`, or its own `Host` if its name leads here. The port is free, for tunnels.
fn is_local(request: &Request<'_, '_>) -> bool {
    let [host] = values(request, "Host").collect::<Vec<_>>()[..] else { return false };
    let (name, port) =
        host.rsplit_once(':').filter(|_| !host.ends_with(']')).unwrap_or((host, "80"));
    ["127.0.0.1", "[::1]", "localhost"].iter().any(|it| name.eq_ignore_ascii_case(it))
        && port.parse::<u16>().is_ok()
        && values(request, "Origin").all(|origin| origin.strip_prefix("http://") == Some(host))
}

fn values<'a>(request: &'a Request<'_, '_>, header: &'a str) -> impl Iterator<Item = &'a str> {
    let named = request.headers.iter().filter(move |it| it.name.eq_ignore_ascii_case(header));
    named.map(|it| str::from_utf8(it.value).unwrap_or_default())
}
