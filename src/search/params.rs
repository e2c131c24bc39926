//! The tuned numbers of the search.
//!
//! Where there are two, the second is for KataGo's networks, and was tuned at tens of visits.

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:expr $(, $katago:expr)?;)*) => {
        /// Values are utilities, from 0 to 1.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Params {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Params {
            pub fn for_katago() -> Self {
                Self { $($($name: $katago,)?)* ..Self::default() }
            }

            pub fn by_name(&mut self, name: &str) -> Option<&mut f32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

parameters! {
    // With playouts.

    /// The visits at which a move's own results weigh as much as its RAVE results.
    rave_equivalence = 850.0;
    /// A new move starts with this many made-up RAVE results.
    prior_results = 22.0;
    /// Those are worth a half, plus this for each factor of e that its prior is above the mean.
    prior_slope = 0.11;
    /// The weight of the bonus `prior * sqrt(parent visits) / (1 + visits)`.
    exploration = 0.28;
    /// The power that priors are raised to.
    prior_sharpness = 1.5;
    /// The weight of the last good reply in a playout, where 64 is that of any one point.
    reply_weight = 2900.0;
    /// The visits that a move needs to get a node of its own.
    expand_after = 4.0;
    /// The score's share of the utility in a close game.
    score_share = 0.055;
    /// The same in a decided game, where nearly all moves win, or lose, alike.
    decided_score_share = 0.5;
    /// The win rate, for either side, from which a game is decided.
    decided_from = 0.88;

    // With a network.

    /// The weight of PUCT's bonus, `prior * sqrt(parent visits) / (1 + visits)`.
    cpuct = 0.5, 0.48;
    /// What that weight gains for each factor of e in the parent's visits, from about 500 on.
    cpuct_log = 0.15;
    /// At 1, that weight is in proportion to the deviation of the utilities below the node. At 0
    /// it ignores them.
    cpuct_deviation = 0.7, 0.85;
    /// First-play urgency: an untried move is valued as its node, less this times the root of the
    /// prior that has been tried.
    fpu_reduction = 0.1, 0.11;
    /// At 1, that value is the network's own for the node until most of the prior has been tried.
    /// So a first move that fails does not make the others look as bad.
    fpu_from_prediction = 0.0, 1.0;
    /// How much more than its visits a better move weighs in its node's value. At 0, none.
    value_weighting = 1.5, 3.0;
    /// The share of a local shape's known bias that an evaluation is corrected by.
    bias_correction = 0.45, 0.55;
    /// The latest moves that are part of a shape: 1 or 2.
    shape_moves = 2.0, 1.0;
    /// The standard errors in the lower confidence bound by which the move to play is chosen.
    lcb_errors = 4.0, 3.0;
    /// It must have more visits than the most visited, over this.
    lcb_visit_ratio = 5.0, 8.0;
    /// The power that the policy is raised to.
    policy_sharpness = 1.0, 1.05;
    /// The score's share of the utility. A network's score is steady enough to count in every game.
    network_score_share = 0.2;
    /// A tree is kept until the expected margin has moved by this many times the board's side.
    most_margin_drift = 0.25, 1.5;
    /// The visits after which a node gets a second opinion, if the network has a better one to ask.
    second_opinion_after = 64.0;
    /// The visits that this opinion weighs in the node's value.
    second_opinion_weight = 6.0;
    /// In a handicap game: the doublings of search that White is taken to have, for each point
    /// that it starts behind on 19×19.
    doublings_per_point = 0.045;
    /// The share of the optimistic policy in the priors, at the root and below it.
    root_optimism = 0.2;
    optimism = 1.0;
    /// An evaluation weighs this over its expected error, if the network gives one. At 0, all weigh one.
    usual_error = 0.125;
    /// The most that one weighs.
    most_weight = 8.0;

    // Reading a group's life.

    /// As above.
    life_cpuct = 1.0;
    life_fpu_reduction = 0.1;
    life_policy_sharpness = 0.55;
    /// A move whose value is below the best by one over this weighs half of its visits.
    life_weighting = 5.0;
    /// The share of the utility that is for the points around the group.
    life_points_share = 0.3;
    /// A move is chosen by its value, less this over the root of its visits.
    life_doubt = 0.7;
    /// In an open fight: the points that are worth as much as a group's life in a closed one.
    life_points_scale = 30.0;
    /// What a stone's own point counts for there, on top of being a point.
    life_stone_weight = 0.5;
    /// The share of the first move's priors that follows the opponent's best moves.
    life_threat_share = 0.15;
    /// The shares of the effort after which a proof begins and is given up, and the answer is checked.
    life_proof_from = 0.3;
    life_proof_until = 0.6;
    life_check_from = 0.8;
}
