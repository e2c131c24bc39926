//! Rules as `RU` names them.

use super::record::Record;
use super::tree::Node;
use crate::rules::{Counting, HandicapBonus, KoRule, Rules, Tax};

/// A property of our own, for rules that `RU` can only come near.
const EXACT_RULES: &str = "KOSUMIRU";

impl Record<'_> {
    /// The rules that the record names, if we know them.
    pub fn rules(&self) -> Option<Rules> {
        let named = read_rules(&self.game_info("RU")?)?;
        // Ours is stale if another program has changed `RU` since.
        let exact = self.game_info(EXACT_RULES).and_then(|text| read_rules(&text));
        Some(exact.filter(|&exact| nearest_known(exact).1 == named).unwrap_or(named))
    }
}

fn read_rules(text: &str) -> Option<Rules> {
    let by_katago = || Rules::from_katago_text(text).ok().map(|(rules, _)| rules);
    let spelled_out = || every_rule_set().find(|&rules| rules_text(rules) == text);
    read_name(text).or_else(by_katago).or_else(spelled_out)
}

fn read_name(text: &str) -> Option<Rules> {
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
    name.parse().ok()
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
pub(super) fn rules_text(rules: Rules) -> String {
    // In a record, `goe` stands for Ing's own rules, which differ from KataGo's of that name.
    if let Some(name) = rules.name().filter(|&name| read_name(name) == Some(rules)) {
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
    let tax = match rules.tax {
        usual if usual == rules.counting.usual_tax() => "",
        Tax::None => " tax=none",
        Tax::Seki => " tax=seki",
        Tax::All => " tax=all",
    };
    let button = if rules.has_button { " button=yes" } else { "" };
    format!(
        "ko={ko} counting={counting} suicide={suicide} handicap={bonus} dead={dead}{tax}{button}"
    )
}

pub(super) fn every_rule_set() -> impl Iterator<Item = Rules> {
    (0..432).map(|n| Rules {
        suicide: n % 2 == 1,
        removes_dead: n / 2 % 2 == 1,
        counting: [Counting::Area, Counting::Territory][n / 4 % 2],
        ko: [KoRule::Simple, KoRule::Positional, KoRule::Situational][n / 8 % 3],
        handicap_bonus: [HandicapBonus::Zero, HandicapBonus::N, HandicapBonus::NMinusOne]
            [n / 24 % 3],
        tax: [Tax::None, Tax::Seki, Tax::All][n / 72 % 3],
        has_button: n / 216 == 1,
    })
}
