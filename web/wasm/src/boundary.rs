//! The functions that cross to and from JavaScript, which Rust takes as unsafe to name.
//!
//! Bytes come in through one buffer that Rust owns, and go out through `emit`.

use std::cell::RefCell;
use std::time::Duration;

use kosumi::host::Host;
use kosumi::network::Network;
use serde_json::{Value, json};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    safe fn random_word() -> u32;
    /// JavaScript copies this JSON.
    safe fn emit(text: *const u8, length: usize);
    /// JavaScript puts the built-in network of this name in the inbox.
    safe fn supply(name: *const u8, length: usize);
}

pub const HOST: Host = Host {
    now: || Duration::from_secs_f64(milliseconds() / 1000.0),
    seed: || u64::from(random_word()) << 32 | u64::from(random_word()),
    ..Host::BARE
};

thread_local! {
    static INBOX: RefCell<Vec<u8>> = RefCell::default();
}

pub fn send(message: &Value) {
    let text = message.to_string();
    emit(text.as_ptr(), text.len());
}

#[unsafe(no_mangle)]
extern "C" fn begin() {
    std::panic::set_hook(Box::new(|panic| send(&json!({"crash": panic.to_string()}))));
    Network::supply_built_in(|name| {
        supply(name.as_ptr(), name.len());
        INBOX.take()
    });
}

/// Where JavaScript is to write this many bytes.
#[unsafe(no_mangle)]
extern "C" fn inbox(length: usize) -> *mut u8 {
    INBOX.set(vec![0; length]);
    INBOX.with_borrow_mut(|bytes| bytes.as_mut_ptr())
}

/// The inbox holds this much JSON, and then the attachment.
#[unsafe(no_mangle)]
extern "C" fn call(length: usize) {
    let bytes = INBOX.take();
    let (call, attachment) = bytes.split_at(length);
    send(&match crate::reply_to(call, attachment) {
        Ok(reply) => json!({"reply": reply}),
        Err(refusal) => json!({"refusal": refusal}),
    });
}
