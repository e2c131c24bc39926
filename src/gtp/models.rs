//! The networks, as KataGo describes its own to a client.

use serde_json::{Value, json};

use kosumi::board::Size;
use kosumi::engine::Settings;
use kosumi::network::Network;

/// The one that analyses on this board, and the one that imitates people.
pub fn models(settings: &Settings, size: Size) -> Value {
    let describe = |network: &Network, is_human: bool| {
        json!({
            "name": network.to_string(),
            "internalName": network.to_string(),
            "maxBatchSize": 4,
            "usesHumanSLProfile": is_human,
            "version": network.version(),
            "usingFP16": "false",
        })
    };
    json!([
        describe(settings.network_for(size), false),
        describe(Network::built_in(Size::MAX), true)
    ])
}
