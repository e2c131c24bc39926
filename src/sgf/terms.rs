//! The terms of a game: board size, komi and rules.

use super::error::{Error, excerpt};
use super::record::Record;
use super::rule_names::rules_text;
use super::tree::{Collection, NodeId, unescape};
use crate::board::Size;
use crate::rules::{Game, Rules};

/// Our name in `AP`.
const APPLICATION: &str = "kosumi";
const FOX: &str = "foxwq";

/// Our `AP`.
pub(super) fn signature() -> String {
    format!("{APPLICATION}:{}", env!("CARGO_PKG_VERSION"))
}

/// What the reader of a record brings to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Terms {
    /// Rules that the user chose, which outrank `RU`.
    pub chosen_rules: Option<Rules>,
    /// A komi that the user chose, which outranks `KM`.
    pub chosen_komi: Option<f64>,
    /// The rules of a record that names none, in place of [`Rules::default_for`] its size.
    pub default_rules: Option<Rules>,
    /// The komi of an even game that gives none, in place of [`Game::usual_komi`].
    pub default_komi: Option<f64>,
}

impl Terms {
    /// Most games that are reviewed have left their dead stones standing, on any board.
    pub fn for_review() -> Self {
        Self { default_rules: Some(Rules::CHINESE), ..Self::default() }
    }
}

/// The terms that neither the record nor the user gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assumed {
    pub komi: Option<f64>,
    pub rules: Option<Rules>,
    /// What `RU` said, if the rules were assumed because we do not know it.
    pub unknown_rules: Option<String>,
}

impl Assumed {
    /// The sentence that every output has, unless nothing was assumed.
    pub fn notice(&self) -> Option<String> {
        let komi = self.komi.map(|komi| format!("komi {komi}"));
        let rules = self.rules.map(|rules| format!("{} rules", rules_text(rules)));
        let unknown = self.unknown_rules.as_ref().filter(|_| rules.is_some());
        let terms = rules.into_iter().chain(komi).reduce(|rules, komi| rules + " and " + &komi)?;
        Some(match unknown {
            Some(name) => format!("The rules RU[{name}] are not known, so {terms} are assumed."),
            None => format!("Not given in the record, and so assumed: {terms}."),
        })
    }
}

impl Collection {
    /// Makes the game at `root` read back with the komi and the rules of `game`.
    pub fn set_terms(&mut self, root: NodeId, game: &Game) {
        if self.record_through(root).rules() != Some(game.rules()) {
            self[root].set_rules(game.rules());
        }
        let komi = game.komi();
        let is_written = |text: String| text.parse() == Ok(komi);
        if !self.record_through(root).game_info("KM").is_some_and(is_written) {
            self[root].set("KM", [komi.to_string()]);
        }
        let record = self.record_through(root);
        if record.komi().ok().flatten() != Some(komi) || (komi == 0.0 && record.has_no_zero_komi())
        {
            // Only in a record of ours does every number stand for itself.
            let others: Vec<_> = self[root].values("AP").map(unescape).collect();
            self[root].set("AP", others.into_iter().chain([signature()]));
        }
    }
}

impl Record<'_> {
    pub(super) fn size(&self) -> Result<Size, Error> {
        if let Some(other) = self.game_info("GM").filter(|game| game.parse() != Ok(1)) {
            return Err(Error::OtherGame(excerpt(&other)));
        }
        let Some(text) = self.game_info("SZ") else { return Ok(Size::MAX) };
        text.parse().map_err(|_| Error::Size(excerpt(&text)))
    }

    /// Gives `game` its rules and its komi.
    pub(super) fn settle_terms(
        &self,
        game: &mut Game,
        is_even: bool,
        terms: Terms,
    ) -> Result<Assumed, Error> {
        let mut assumed = Assumed::default();
        let rules = terms.chosen_rules.or_else(|| self.rules()).unwrap_or_else(|| {
            assumed.unknown_rules = self.game_info("RU").map(|name| excerpt(&name));
            *assumed.rules.insert(terms.default_rules.unwrap_or(Rules::default_for(game.size())))
        });
        let komi = match terms.chosen_komi {
            Some(chosen) => chosen,
            None => match self.komi()? {
                Some(0.0) if is_even && self.has_no_zero_komi() => {
                    let played_under = self.rules().unwrap_or(rules);
                    let is_chinese = [Rules::CHINESE, Rules::CHINESE_KGS].contains(&played_under);
                    *assumed.komi.insert(if is_chinese { 7.5 } else { 6.5 })
                }
                Some(recorded) => recorded,
                None => {
                    let default = terms.default_komi.filter(|_| is_even);
                    *assumed.komi.insert(default.unwrap_or(Game::usual_komi(!is_even)))
                }
            },
        };
        game.set_rules(rules);
        game.set_komi(komi);
        Ok(assumed)
    }

    /// Fox leaves an even game's komi at 0. A game without komi has `HA[1]` there.
    fn has_no_zero_komi(&self) -> bool {
        self.is_from(FOX) && !self.is_from(APPLICATION)
    }

    pub(super) fn komi(&self) -> Result<Option<f64>, Error> {
        let read = |text: String| self.read_komi(&text).ok_or_else(|| Error::Komi(excerpt(&text)));
        self.game_info("KM").map(read).transpose()
    }

    /// Some servers write hundredths, and Chinese records count in stones, each two points.
    fn read_komi(&self, text: &str) -> Option<f64> {
        let number =
            text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || " 目点집".contains(c));
        let komi = number.replace(',', ".").parse().ok().filter(|komi: &f64| komi.is_finite())?;
        if self.is_from(APPLICATION) {
            return Some(komi);
        }
        let is_fox = self.is_from(FOX);
        let is_hundredths = number.parse().is_ok_and(|whole: i16| {
            whole % 25 == 0 && (is_fox || (250..=950).contains(&whole.unsigned_abs()))
        });
        let komi = if is_hundredths { komi / 100.0 } else { komi };
        let is_stones =
            [2.75, 3.25, 3.75].contains(&komi) || (is_fox && is_hundredths && komi == 3.5);
        Some(if is_stones { 2.0 * komi } else { komi })
    }
}
