use std::str::FromStr;

use crate::board::Size;

/// Which repetitions are forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KoRule {
    /// Only retaking a ko at once.
    Simple,
    /// Any earlier arrangement of stones.
    Positional,
    /// Any earlier arrangement of stones with the same player to move.
    Situational,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// Stones and surrounded points.
    Area,
    /// Surrounded points and prisoners.
    Territory,
}

/// Which surrounded points count for nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tax {
    None,
    /// Those in a seki.
    Seki,
    /// Those, and the two eyes that each other group needs.
    All,
}

impl Counting {
    pub const fn usual_tax(self) -> Tax {
        match self {
            Self::Area => Tax::None,
            Self::Territory => Tax::Seki,
        }
    }
}

/// What White receives for Black's N handicap stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandicapBonus {
    Zero,
    N,
    NMinusOne,
}

/// A rule set. Komi is not part of it.
///
/// ```
/// # use kosumi::*;
/// assert_eq!("Tromp Taylor".parse(), Ok(Rules::TROMP_TAYLOR));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub ko: KoRule,
    pub counting: Counting,
    pub tax: Tax,
    /// Whether the game's first pass earns half a point, and does not count towards its end.
    pub has_button: bool,
    /// Whether a move may take its own chain of two or more stones off the board.
    pub suicide: bool,
    pub handicap_bonus: HandicapBonus,
    /// Whether dead stones come off before the count. If not, they must be captured.
    pub removes_dead: bool,
}

/// A name that is not that of a rule set.
///
/// ```
/// # use kosumi::*;
/// assert_eq!("chess".parse::<Rules>(), Err(UnknownRules));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the rule sets are simple, chinese, japanese, tromp-taylor, aga, new-zealand, goe, \
     aga-button, stone-scoring and ancient-territory"
)]
pub struct UnknownRules;

impl Rules {
    /// The default game: area counting, simple ko, no suicide, and every stone counts as alive.
    pub const SIMPLE: Self = Self {
        ko: KoRule::Simple,
        counting: Counting::Area,
        tax: Tax::None,
        has_button: false,
        suicide: false,
        handicap_bonus: HandicapBonus::Zero,
        removes_dead: false,
    };
    pub const CHINESE: Self =
        Self { handicap_bonus: HandicapBonus::N, removes_dead: true, ..Self::SIMPLE };
    /// Chinese rules as the KGS and OGS servers play them, with positional superko.
    pub const CHINESE_KGS: Self = Self { ko: KoRule::Positional, ..Self::CHINESE };
    pub const JAPANESE: Self =
        Self { counting: Counting::Territory, tax: Tax::Seki, removes_dead: true, ..Self::SIMPLE };
    pub const TROMP_TAYLOR: Self = Self { ko: KoRule::Positional, suicide: true, ..Self::SIMPLE };
    pub const AGA: Self =
        Self { ko: KoRule::Situational, handicap_bonus: HandicapBonus::NMinusOne, ..Self::CHINESE };
    pub const NEW_ZEALAND: Self =
        Self { ko: KoRule::Situational, suicide: true, removes_dead: true, ..Self::SIMPLE };
    /// The nearest to Ing's rules that KataGo has.
    pub const GOE: Self = Self { removes_dead: true, ..Self::TROMP_TAYLOR };
    pub const STONE_SCORING: Self = Self { tax: Tax::All, removes_dead: true, ..Self::SIMPLE };

    /// The first name of a rule set is its usual one.
    const NAMES: [(&str, Self); 18] = [
        ("simple", Self::SIMPLE),
        ("chinese", Self::CHINESE),
        ("chinese-kgs", Self::CHINESE_KGS),
        ("chinese-ogs", Self::CHINESE_KGS),
        ("japanese", Self::JAPANESE),
        ("korean", Self::JAPANESE),
        ("tromp-taylor", Self::TROMP_TAYLOR),
        ("aga", Self::AGA),
        ("bga", Self::AGA),
        ("new-zealand", Self::NEW_ZEALAND),
        ("nz", Self::NEW_ZEALAND),
        ("french", Self::AGA),
        ("goe", Self::GOE),
        ("ing", Self::GOE),
        ("aga-button", Self { has_button: true, ..Self::AGA }),
        ("stone-scoring", Self::STONE_SCORING),
        ("ancient-area", Self::STONE_SCORING),
        ("ancient-territory", Self { tax: Tax::All, ..Self::JAPANESE }),
    ];

    /// The rules when nothing names any: [`Self::SIMPLE`] up to 9×9, and [`Self::CHINESE`] above,
    /// where nobody plays on until every dead stone is captured.
    ///
    /// ```
    /// # use kosumi::*;
    /// assert_eq!(Rules::default_for(Size::MAX), Rules::CHINESE);
    /// ```
    pub fn default_for(size: Size) -> Self {
        if size <= Size::NINE { Self::SIMPLE } else { Self::CHINESE }
    }

    /// The usual name, unless this mixture of rules has none.
    ///
    /// ```
    /// assert_eq!(kosumi::Rules::NEW_ZEALAND.name(), Some("new-zealand"));
    /// ```
    pub fn name(self) -> Option<&'static str> {
        Self::NAMES.iter().find(|(_, rules)| *rules == self).map(|(name, _)| *name)
    }
}

impl FromStr for Rules {
    type Err = UnknownRules;

    /// Reads a name in any letter case, with or without separators between its words.
    fn from_str(text: &str) -> Result<Self, UnknownRules> {
        let bare = |name: &str| name.replace(['-', '_', ' '], "").to_ascii_lowercase();
        let wanted = bare(text);
        let found = Self::NAMES.iter().find(|(name, _)| bare(name) == wanted);
        found.map(|(_, rules)| *rules).ok_or(UnknownRules)
    }
}
