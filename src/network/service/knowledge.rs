//! What a network knows, for those that must make up for the rest.

use crate::network::Network;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Knowledge {
    /// Its answer depends on the rules and the prisoners.
    pub rules: bool,
    /// Its answer depends on the komi, and is sound only with one that makes the game close.
    pub komi: bool,
    /// It sees more of the game than the last two moves.
    pub history: bool,
    /// It can tell when running from a lost ladder is right.
    pub ladders: bool,
    /// Its ownership in one view is about as good as the mean of several.
    pub steady_ownership: bool,
    /// It can be told that one side searches more than the other.
    pub unequal_players: bool,
    /// It has an optimistic policy.
    pub optimism: bool,
    /// It predicts the errors of its own value and score.
    pub errors: bool,
}

impl Knowledge {
    pub fn of(network: &Network) -> Self {
        // KataGo's later networks have all of these, and our own have none.
        let all = network.is_katagos();
        Self {
            rules: all,
            komi: all,
            history: all,
            ladders: all,
            steady_ownership: all,
            unequal_players: all,
            optimism: all && network.version() >= 12,
            errors: all && network.version() >= 10,
        }
    }
}
