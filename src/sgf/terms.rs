//! The terms of a game: board size, komi and rules.

use super::error::excerpt;
use super::{Collection, Error, Node};
use crate::board::Size;
use crate::rules::{Counting, Game, HandicapBonus, KoRule, Rules};

/// Our name in `AP`.
pub(super) const APPLICATION: &str = "kosumi";
/// A property of our own, for rules that `RU` can only come near.
const EXACT_RULES: &str = "KOSUMIRU";

/// What the reader of a record brings to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    /// Rules that the user chose, which outrank `RU`. With neither, the rules are the default game's.
    pub chosen_rules: Option<Rules>,
    /// The komi of a record that gives none.
    pub default_komi: f64,
}

impl Default for Terms {
    fn default() -> Self {
        Self { chosen_rules: None, default_komi: Game::default().komi() }
    }
}

impl Collection {
    /// The first value of a property that describes the whole game. It belongs in the root, but
    /// some programs write it later.
    pub fn game_info(&self, name: &str) -> Option<String> {
        let text = self.main_line().find_map(|id| self[id].first_text(name))?;
        Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// The rules that the record names, if we know them.
    pub fn rules(&self) -> Option<Rules> {
        let named = read_rules(&self.game_info("RU")?)?;
        // Ours is stale if another program has changed `RU` since.
        let exact = self.game_info(EXACT_RULES).and_then(|text| read_rules(&text));
        Some(exact.filter(|&exact| nearest_known(exact).1 == named).unwrap_or(named))
    }

    /// Logs a warning if `RU` names rules that we do not know, for which `instead` will be used.
    pub fn warn_of_unknown_rules(&self, instead: Rules) {
        if let Some(name) = self.game_info("RU").filter(|_| self.rules().is_none()) {
            let (name, instead) = (excerpt(&name), rules_text(instead));
            log::warn!(
                "the rules RU[{name}] are not known, so {instead} rules are used; --rules chooses others"
            );
        }
    }

    /// An empty board under the record's terms.
    pub(super) fn new_game(&self, terms: Terms) -> Result<Game, Error> {
        if let Some(other) = self.game_info("GM").filter(|game| game.parse() != Ok(1)) {
            return Err(Error::OtherGame(excerpt(&other)));
        }
        let size = match self.game_info("SZ") {
            Some(text) => read_size(&text).ok_or_else(|| Error::Size(excerpt(&text)))?,
            None => Size::MAX,
        };
        let komi = match self.game_info("KM") {
            Some(text) => self.read_komi(&text).ok_or_else(|| Error::Komi(excerpt(&text)))?,
            None => terms.default_komi,
        };
        let rules = terms.chosen_rules.or_else(|| self.rules());
        Ok(Game::new(size, komi, rules.unwrap_or(Rules::SIMPLE)))
    }

    /// Some servers write hundredths, and Chinese records count in stones, each two points.
    fn read_komi(&self, text: &str) -> Option<f64> {
        let number =
            text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || " 目点집".contains(c));
        let komi = number.replace(',', ".").parse().ok().filter(|komi: &f64| komi.is_finite())?;
        let is_from = |name| self[Self::ROOT].values("AP").any(|value| value.starts_with(name));
        if is_from(APPLICATION) {
            return Some(komi);
        }
        let is_fox = is_from("foxwq");
        let is_hundredths = number.parse().is_ok_and(|whole: i16| {
            whole % 25 == 0 && (is_fox || (250..=950).contains(&whole.unsigned_abs()))
        });
        let komi = if is_hundredths { komi / 100.0 } else { komi };
        let is_stones =
            [2.75, 3.25, 3.75].contains(&komi) || (is_fox && is_hundredths && komi == 3.5);
        Some(if is_stones { 2.0 * komi } else { komi })
    }
}

fn read_size(text: &str) -> Option<Size> {
    let (columns, rows) = text.split_once([':', 'x']).unwrap_or((text, text));
    columns.trim().parse().ok().filter(|size| rows.trim().parse() == Ok(*size))
}

fn read_rules(text: &str) -> Option<Rules> {
    let name = text.to_lowercase().replace('/', "-");
    let name = match name.trim_end_matches(" rules") {
        "jp" | "japan" | "ja" => "japanese",
        "cn" | "china" | "zh" => "chinese",
        "ko" | "kr" | "korea" => "korean",
        "tt" => "tromp-taylor",
        "goe" | "ing" | "ing's" => {
            return Some(Rules { handicap_bonus: HandicapBonus::N, ..Rules::NEW_ZEALAND });
        }
        other => other,
    };
    let by_katago = || Rules::from_katago_text(text).map(|nearest| nearest.rules);
    let spelled_out = || every_rule_set().find(|&rules| rules_text(rules) == text);
    name.parse().ok().or_else(by_katago).or_else(spelled_out)
}

/// Other programs know these few names, and count a game with any other as Japanese.
fn nearest_known(rules: Rules) -> (&'static str, Rules) {
    match rules {
        Rules { counting: Counting::Territory, .. } => ("Japanese", Rules::JAPANESE),
        Rules { handicap_bonus: HandicapBonus::NMinusOne, .. } => ("AGA", Rules::AGA),
        Rules { suicide: true, .. } => ("NZ", Rules::NEW_ZEALAND),
        _ => ("Chinese", Rules::CHINESE),
    }
}

impl Node {
    pub fn set_rules(&mut self, rules: Rules) {
        let (name, nearest) = nearest_known(rules);
        self.set("RU", [name]);
        self.set(EXACT_RULES, (nearest != rules).then(|| rules_text(rules)));
    }
}

/// The usual name, or each rule of a mixture that has none.
fn rules_text(rules: Rules) -> String {
    if let Some(name) = rules.name() {
        return name.to_owned();
    }
    let ko = match rules.ko {
        KoRule::Simple => "simple",
        KoRule::Positional => "positional",
        KoRule::Situational => "situational",
    };
    let counting = if rules.counting == Counting::Area { "area" } else { "territory" };
    let suicide = if rules.suicide { "yes" } else { "no" };
    let bonus = match rules.handicap_bonus {
        HandicapBonus::Zero => "0",
        HandicapBonus::N => "n",
        HandicapBonus::NMinusOne => "n-1",
    };
    let dead = if rules.removes_dead { "removed" } else { "stay" };
    format!("ko={ko} counting={counting} suicide={suicide} handicap={bonus} dead={dead}")
}

pub(super) fn every_rule_set() -> impl Iterator<Item = Rules> {
    (0..72).map(|n| Rules {
        suicide: n % 2 == 1,
        removes_dead: n / 2 % 2 == 1,
        counting: [Counting::Area, Counting::Territory][n / 4 % 2],
        ko: [KoRule::Simple, KoRule::Positional, KoRule::Situational][n / 8 % 3],
        handicap_bonus: [HandicapBonus::Zero, HandicapBonus::N, HandicapBonus::NMinusOne][n / 24],
    })
}
