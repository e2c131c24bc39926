//! What two engines with one network and different searches must agree on in a reply.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

/// The refusals whose words GTP fixes.
const FIXED_REFUSALS: [&str; 4] =
    ["illegal move", "cannot undo", "unknown command", "unacceptable size"];
/// The commands whose results are the same to the letter.
const EXACT: [&str; 5] =
    ["get_komi", "kata-get-rules", "known_command", "kata-get-param", "fixed_handicap"];

pub fn observe(line: &str, reply: &Value) -> Value {
    let Some(reply) = reply.as_str() else { return of_json(line, reply) };
    let (command, text) = (line.split(' ').next().unwrap(), reply[1..].trim());
    match command {
        _ if reply.starts_with('?') => {
            json!(FIXED_REFUSALS.into_iter().find(|it| text.starts_with(it)).unwrap_or("?"))
        }
        _ if EXACT.contains(&command) => serde_json::from_str(text).unwrap_or_else(|_| {
            let mut words: Vec<_> = text.split(' ').collect();
            words.sort_unstable();
            json!(words)
        }),
        "final_score" => json!(text.trim_end_matches(".0")),
        "kata-raw-nn" => of_raw_output(text),
        "kata-get-models" => json!(types(&serde_json::from_str::<Value>(text).unwrap()[0])),
        _ => as_json(reply).map_or(json!("="), |report| of_json(line, &report)),
    }
}

/// For each figure that is not the same in the two replies, how it has changed.
pub fn points_of_view(one: &Value, other: &Value) -> Option<Value> {
    let (one, other) = (fields(&as_json_reply(one)?), fields(&as_json_reply(other)?));
    let changes = one.iter().filter_map(|(path, value)| {
        let (a, b) = (numbers(value), numbers(&other[path]));
        let sums_to = |sum: f64| a.iter().zip(&b).all(|(a, b)| (a + b - sum).abs() < 2e-3);
        let change = match (sums_to(0.0), sums_to(1.0)) {
            _ if a == b => return None,
            (true, _) => "-",
            (_, true) => "1-",
            _ => "?",
        };
        Some(format!("{change}{path}"))
    });
    Some(json!(changes.collect::<Vec<_>>().join(" ")))
}

fn of_json(line: &str, reply: &Value) -> Value {
    if let Some(kind) = ["error", "warning"].into_iter().find(|kind| reply[kind].is_string()) {
        return json!([kind, reply["id"], reply["field"]]);
    }
    let mut seen = vec![json!(types(reply))];
    if reply["turnNumber"].is_number() {
        seen.extend([reply["turnNumber"].clone(), reply["rootInfo"]["currentPlayer"].clone()]);
        seen.push(illegal_moves(&numbers(&reply["policy"])));
    }
    // A pass that must be played and ends the game leaves nothing to the search.
    if line.contains("allow") && line.contains("pass") {
        seen.extend(["winrate", "scoreLead"].map(|name| reply["moveInfos"][0][name].clone()));
    }
    seen.into()
}

fn of_raw_output(text: &str) -> Value {
    let output = pairs(&mut text.split_whitespace());
    let first = |name: &str| (numbers(&output[name])[0] * 1e3).round() / 1e3;
    let [win, pass, owner] = ["whiteWin", "policyPass", "whiteOwnership"].map(first);
    let lead = (first("whiteLead") * 50.0).round() / 1e3;
    json!([output.len(), win, lead, pass, owner, illegal_moves(&numbers(&output["policy"]))])
}

fn illegal_moves(policy: &[f64]) -> Value {
    let marks = policy.iter().map(|&share| if share < 0.0 { 'x' } else { '.' });
    json!(marks.collect::<String>())
}

fn numbers(value: &Value) -> Vec<f64> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_f64).collect()
}

fn as_json_reply(reply: &Value) -> Option<Value> {
    reply.as_str().map_or_else(|| Some(reply.clone()), as_json)
}

/// The first move and all that follows the moves, in the last `info` line of a GTP reply.
fn as_json(reply: &str) -> Option<Value> {
    let line = reply.lines().rfind(|line| line.starts_with("info "))?;
    let tail = [" rootInfo ", " ownership"].into_iter().find_map(|key| line.find(key));
    let (moves, tail) = line.split_at(tail.unwrap_or(line.len()));
    let first = pairs(&mut moves.split("info ").nth(1)?.split_whitespace());
    let rest = pairs(&mut tail.split_whitespace().filter(|word| *word != "rootInfo"));
    Some(json!({"moveInfos": [first], "rootInfo": rest}))
}

/// Keys start with a small letter, and each has the words that follow it.
fn pairs(words: &mut dyn Iterator<Item = &str>) -> Map<String, Value> {
    let mut pairs: Vec<(String, Vec<Value>)> = Vec::new();
    for word in words {
        if word.starts_with(char::is_lowercase) && word != "pass" {
            pairs.push((word.into(), Vec::new()));
        } else {
            let number = word.replace("NAN", "-1").parse::<f64>();
            pairs.last_mut().unwrap().1.push(number.map_or(json!(word), |it| json!(it)));
        }
    }
    let value = |key: &str, mut values: Vec<Value>| match values.len() {
        1 if !key.starts_with("pv") => values.remove(0),
        _ => values.into(),
    };
    pairs.into_iter().map(|(key, values)| (key.clone(), value(&key, values))).collect()
}

/// Every field by its path. The first of some objects stands for all.
fn fields(reply: &Value) -> BTreeMap<String, Value> {
    let mut all = BTreeMap::new();
    for (name, value) in reply.as_object().unwrap() {
        match Some(&value[0]).filter(|it| it.is_object()).unwrap_or(value) {
            inner @ Value::Object(_) => {
                let initial = &name[..1];
                all.extend(
                    fields(inner).into_iter().map(|(key, it)| (format!("{initial}.{key}"), it)),
                );
            }
            _ => drop(all.insert(name.clone(), value.clone())),
        }
    }
    // Which of some mirror images comes first is chance.
    all.remove("isSymmetryOf");
    all
}

fn types(reply: &Value) -> String {
    fn kind(value: &Value) -> &'static str {
        match value {
            Value::Number(number) if number.is_f64() => "",
            Value::Number(_) => ":int",
            Value::Bool(_) => ":bool",
            Value::String(_) => ":text",
            _ => ":other",
        }
    }
    let describe = |(path, value): (String, Value)| match value.as_array() {
        // A variation's length is up to the search.
        Some(items) if path.contains(".pv") => format!("{path}[]{}", kind(&items[0])),
        Some(items) => format!("{path}[{}]", items.len()),
        None => format!("{path}{}", kind(&value)),
    };
    fields(reply).into_iter().map(describe).collect::<Vec<_>>().join(" ")
}
