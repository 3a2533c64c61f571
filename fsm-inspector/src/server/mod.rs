//! Answers the page, on threads of its own.

mod desk;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use httparse::{EMPTY_HEADER, Request, Status};

use self::desk::{Desk, Reply};
use crate::hub::Hub;

/// Each has a thread. One more is closed, and the page asks again.
const MOST_CONNECTIONS: usize = 32;
/// Other programs' cookies for `localhost` come along.
const LONGEST_REQUEST: usize = 64 * 1024;
/// How long a browser may neither write nor read.
const PATIENCE: Duration = Duration::from_secs(5);

/// It stops, and frees its port, when it is dropped.
pub(crate) struct Server {
    pub address: SocketAddr,
    is_stopped: Arc<AtomicBool>,
    listening: Option<JoinHandle<()>>,
}

impl Server {
    pub fn start(hub: &Arc<Hub>, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let why = match error.kind() {
                io::ErrorKind::AddrInUse => {
                    "it is in use. Close what uses it, or choose another port; 0 takes any that is free".into()
                }
                _ => error.to_string(),
            };
            io::Error::new(error.kind(), format!("the inspector cannot listen on port {port}: {why}"))
        })?;
        let (address, is_stopped) = (listener.local_addr()?, Arc::new(AtomicBool::new(false)));
        let (desk, stop) = (Arc::new(Desk::new(hub)), Arc::clone(&is_stopped));
        let listening = spawn(move || {
            for stream in listener.incoming().take_while(|_| !stop.load(SeqCst)) {
                let desk = Arc::clone(&desk);
                match stream {
                    // Besides the connections, this thread holds it twice.
                    Ok(_) if Arc::strong_count(&desk) >= MOST_CONNECTIONS + 2 => {}
                    // A browser that has gone is nobody's mistake.
                    Ok(stream) => _ = spawn(move || _ = serve(stream, &desk)),
                    // The game may be out of file handles.
                    Err(_) => thread::sleep(Duration::from_millis(10)),
                }
            }
        })?;
        Ok(Self { address, is_stopped, listening: Some(listening) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_stopped.store(true, SeqCst);
        // Only a connection wakes the listener.
        if TcpStream::connect_timeout(&self.address, PATIENCE).is_ok() {
            _ = self.listening.take().map(JoinHandle::join);
        }
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name("fsm-inspector".into()).spawn(work)
}

/// Answers one request.
fn serve(mut stream: TcpStream, desk: &Desk) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let (mut head, mut length) = (vec![0; LONGEST_REQUEST], 0);
    let mut wants_body = true;
    let Reply { status, kind, body } = loop {
        match stream.read(&mut head[length..])? {
            0 => return Ok(()),
            count => length += count,
        }
        let mut headers = [EMPTY_HEADER; 100];
        let mut request = Request::new(&mut headers);
        match request.parse(&head[..length]) {
            Ok(Status::Complete(end)) => {
                wants_body = request.method != Some("HEAD");
                break desk.reply(&request, head[end..length].chain(&stream));
            }
            Ok(Status::Partial) if length < LONGEST_REQUEST => {}
            _ => {
                break Reply::refusal(
                    "400 Bad Request",
                    "The request is no HTTP, or is over 64 KiB.",
                );
            }
        }
    };
    let head = format!(
        "HTTP/1.1 {status}\r\n\
         Content-Type: {kind}; charset=utf-8\r\n\
         Content-Length: {}\r\n\
         Allow: GET, HEAD\r\n\
         Cache-Control: no-store\r\n\
         Connection: close\r\n\
         Content-Security-Policy: frame-ancestors 'none'\r\n\
         Cross-Origin-Resource-Policy: same-origin\r\n\
         X-Content-Type-Options: nosniff\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes())?;
    if wants_body {
        stream.write_all(body.as_bytes())?;
    }
    stream.shutdown(Shutdown::Write)?;
    // To close with input unread would reset the connection, and lose the reply.
    io::copy(&mut stream.take(LONGEST_REQUEST as u64), &mut io::sink()).map(drop)
}
