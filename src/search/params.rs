//! The tuned numbers of the search.

use std::sync::LazyLock;

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:expr;)*) => {
        #[derive(Clone, Copy, Debug)]
        pub struct Params {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Params {
            fn field(&mut self, name: &str) -> Option<&mut f32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

parameters! {
    /// The visits at which a move's own results weigh as much as its RAVE results.
    rave_equivalence = 850.0;
    /// The RAVE results that the prior is worth.
    prior_results = 22.0;
    /// Their value for each factor of e by which the prior exceeds a uniform one.
    prior_slope = 0.11;
    /// The weight of the term `prior * sqrt(parent visits) / (1 + visits)`.
    exploration = 0.28;
    /// The power that prior probabilities are raised to.
    prior_sharpness = 1.5;
    /// The weight of the last good reply in a playout, where 64 is that of any one point.
    reply_weight = 2900.0;
    /// The visits that a move needs to get a node of its own.
    expand_after = 4.0;
    /// The share of the reward that comes from the score in a close game.
    score_share = 0.055;
    /// The same once the game is decided.
    decided_score_share = 0.5;
    /// The win rate, for either side, from which a game is decided.
    decided_from = 0.88;
    /// With the network: the weight of the term `prior * sqrt(parent visits) / (1 + visits)`.
    network_exploration = 0.5;
    /// What that weight gains for each factor of e in the visits, from about 500 on.
    network_exploration_growth = 0.15;
    /// How far below its node an untried move is taken to be, once the whole prior is tried.
    untried_discount = 0.1;
    /// How far exploration follows the deviation of the rewards below a node.
    unrest_share = 0.7;
    /// How much more than its visits a better move weighs in its node's value.
    best_move_pull = 1.5;
    /// The share of a local shape's known error that is taken off an evaluation.
    bias_share = 0.45;
    /// The standard errors that a value loses when the move to play is chosen.
    caution = 4.0;
    /// The power that the network's policy is raised to.
    policy_sharpness = 1.0;
    network_score_share = 0.2;
    /// The scale of the noise on the root's priors that makes Easy err.
    easy_noise = 2.0;
    /// The same that varies the network's games.
    network_noise = 0.15;
}

impl Params {
    /// The defaults, changed by `KOSUMI_TUNE=name=value,...` so that a match can try others.
    pub fn tuned() -> &'static Self {
        static TUNED: LazyLock<Params> = LazyLock::new(Params::from_environment);
        &TUNED
    }

    fn from_environment() -> Self {
        let mut params = Self::default();
        let changes = std::env::var("KOSUMI_TUNE").unwrap_or_default();
        for change in changes.split(',').filter(|change| !change.is_empty()) {
            let (name, value) = change.split_once('=').unwrap_or((change, ""));
            match (params.field(name), value.parse::<f32>()) {
                (Some(field), Ok(value)) if value.is_finite() && value >= 0.0 => *field = value,
                _ => log::warn!("KOSUMI_TUNE: {change:?} does not set a parameter to a number"),
            }
        }
        params
    }
}
