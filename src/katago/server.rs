//! Reading requests and sending replies.

use std::io::{self, BufRead, Read, Write};
use std::sync::Mutex;

use serde_json::{Map, Value, json};

use super::fields::{Complaint, Fields, must_be};
use super::query::{Defaults, Query};
use super::queue::Queue;
use super::reply;
use crate::gtp::models::models;
use kosumi::board::Size;
use kosumi::host::{cores, lock, unpoisoned};

const LONGEST_LINE: u64 = 1 << 20;
/// The release of KataGo whose protocols these are. Clients compare it, to know what they may ask.
pub const PROTOCOL_VERSION: &str = "1.17.2";
/// Waiting queries take up to one part in this many of the memory.
pub const QUEUE_SHARE: usize = 4;

pub struct Options {
    pub defaults: Defaults,
    /// The positions that are searched at once.
    pub workers: usize,
    /// Those that all searches share.
    pub threads: usize,
    /// Whether the end of input ends the searches too.
    pub quits_without_waiting: bool,
}

/// What all threads share.
pub struct Server<'a> {
    pub options: &'a Options,
    pub queue: Queue,
    output: Mutex<Output<'a>>,
}

struct Output<'a> {
    writer: &'a mut (dyn Write + Send),
    error: Option<io::Error>,
}

impl<'a> Server<'a> {
    pub fn new(options: &'a Options, writer: &'a mut (dyn Write + Send)) -> Self {
        let settings = &options.defaults.settings;
        let bytes = settings.memory_mb.saturating_mul(1 << 20) / QUEUE_SHARE;
        // A seed asks for answers that repeat, which takes one thread for each.
        let shared = if settings.seed.is_some() { 1 } else { options.threads.min(cores()) };
        let queue = Queue::new(bytes, options.workers, shared);
        Self { options, queue, output: Mutex::new(Output { writer, error: None }) }
    }

    /// Why a reply could not be sent, if one could not.
    pub fn into_error(self) -> Option<io::Error> {
        unpoisoned(self.output.into_inner()).error
    }

    pub fn send(&self, reply: &Value) {
        let line = format!("{reply}\n");
        let mut output = lock(&self.output);
        let Output { writer, error } = &mut *output;
        if error.is_none() {
            *error = writer.write_all(line.as_bytes()).and_then(|()| writer.flush()).err();
        }
        if error.is_some() {
            self.queue.close(true);
        }
    }

    pub fn read(&self, input: &mut dyn BufRead) -> io::Result<()> {
        let mut line = Vec::new();
        while !self.queue.is_closed()
            && input.take(LONGEST_LINE + 1).read_until(b'\n', &mut line)? > 0
        {
            if line.len() as u64 > LONGEST_LINE && !line.ends_with(b"\n") {
                self.send(
                    &json!({"error": format!("The line is longer than {LONGEST_LINE} bytes")}),
                );
                input.skip_until(b'\n')?;
            } else {
                let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&line);
                self.answer(text.trim());
            }
            line.clear();
        }
        Ok(())
    }

    fn answer(&self, line: &str) {
        log::info!("received: {line:.1000}");
        let request = match serde_json::from_str(line) {
            _ if line.is_empty() => return,
            Ok(Value::Object(request)) => request,
            Ok(_) => return self.send(&json!({"error": "The request is not a JSON object"})),
            Err(error) => {
                return self.send(
                    &json!({"error": format!("Could not parse the request as JSON: {error}")}),
                );
            }
        };
        let Some(id) = request.get("id").and_then(Value::as_str) else {
            return self.send(&json!({"error": "Request must have a string \"id\" field"}));
        };
        let done = if request.contains_key("action") {
            self.act(&request)
        } else {
            self.enqueue(id, &request)
        };
        if let Err(Complaint { field, text }) = done {
            self.send(&json!({"id": id, "field": field, "error": text}));
        }
    }

    fn enqueue(&self, id: &str, request: &Map<String, Value>) -> Result<(), Complaint> {
        let (mut fields, defaults) = (Fields::new(request), &self.options.defaults);
        let (query, turns) = Query::read(&mut fields, defaults)?;
        for Complaint { field, text } in fields.into_warnings(defaults.warns_of_unused_fields) {
            self.send(&json!({"id": id, "field": field, "warning": text}));
        }
        self.queue.add(query, &turns);
        Ok(())
    }

    /// The reply repeats the request, with anything that was asked for.
    fn act(&self, request: &Map<String, Value>) -> Result<(), Complaint> {
        let (mut fields, mut reply) = (Fields::new(request), Value::Object(request.clone()));
        match fields.required::<String>("action", "a string")?.as_str() {
            "query_version" => {
                reply["version"] = json!(PROTOCOL_VERSION);
                reply["git_hash"] = json!(concat!("kosumi-", env!("CARGO_PKG_VERSION")));
            }
            "query_models" => reply["models"] = models(&self.options.defaults.settings, Size::MAX),
            "clear_cache" => self.queue.clear_caches(),
            action @ ("terminate" | "terminate_all") => {
                let id: Option<String> = match action {
                    "terminate" => Some(fields.required("terminateId", "a string")?),
                    _ => None,
                };
                let turns: Option<Vec<usize>> =
                    fields.optional("turnNumbers", "an array of turn numbers")?;
                self.send(&reply);
                let dropped = self.queue.terminate(id.as_deref(), turns.as_deref());
                dropped.iter().for_each(|job| self.send(&reply::without_results(job)));
                return Ok(());
            }
            _ => {
                let known = "query_version, query_models, clear_cache, terminate or terminate_all";
                return Err(must_be("action", known));
            }
        }
        self.send(&reply);
        Ok(())
    }
}
