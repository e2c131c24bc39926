//! Which files a batch reads and writes. All that it would refuse is found before any search.

use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::path::PathBuf;

use super::destinations::{Claims, Destinations};
use super::ledger::Ledger;
use super::paths::{Format, Paths, place_in};
use super::source::{Source, Work};
use crate::files::{self, Inputs, Output, Skip};
use crate::process;

impl Paths {
    pub(super) fn plan(
        &self,
        work: &Work,
        ledger: &mut Ledger,
    ) -> Result<Vec<(Source, Destinations)>, Box<dyn Error>> {
        let sources = self.survey(work, ledger)?;
        let inputs: HashSet<_> = sources.iter().map(|it| files::real_path(&it.path)).collect();
        let names = if self.is_one_file() {
            vec![Some(String::new()); sources.len()]
        } else {
            for (_, folder) in &self.outputs {
                let cannot = |why| format!("cannot make the folder {}: {why}", folder.display());
                fs::create_dir_all(folder).map_err(cannot)?;
            }
            self.name_outputs(&sources, &inputs)
        };

        let (mut earlier_outputs, mut named) = (HashSet::new(), Vec::new());
        for (source, name) in sources.into_iter().zip(names) {
            match name {
                Some(name) => named.push((source, name)),
                None => {
                    ledger.skip(&source.path, Skip::EarlierOutput);
                    earlier_outputs.insert(files::real_path(&source.path));
                }
            }
        }
        let mut claims = Claims::new(self, work, &inputs - &earlier_outputs);
        let (mut planned, mut refusals) = (Vec::new(), Vec::new());
        for (source, name) in named {
            match claims.for_source(&source, &name) {
                Ok(destinations) => planned.push((source, destinations)),
                Err(why) => refusals.push(why),
            }
        }
        let Some(last) = refusals.pop() else { return Ok(planned) };
        refusals.iter().for_each(process::complain);
        Err(last)
    }

    fn survey(&self, work: &Work, ledger: &mut Ledger) -> Result<Vec<Source>, String> {
        let output_folder = self.of(Format::Sgf).filter(|_| !self.is_one_file());
        let Inputs { records, skipped, unreadable, .. } = Inputs::find(&self.inputs, output_folder);
        if records.is_empty() && unreadable.is_empty() {
            let endings = files::RECORD_ENDINGS.join(", .");
            let has_outputs = skipped.iter().any(|(_, why)| *why == Skip::EarlierOutput);
            let place = if has_outputs { " outside the output folder" } else { "" };
            return Err(format!("there is no game record (.{endings}) to {}{place}", work.verb));
        }
        skipped.iter().for_each(|(path, why)| ledger.skip(path, *why));
        for (path, why) in unreadable {
            ledger.fail_file(format_args!("cannot read {}: {why}", path.display()));
        }
        let read = |path| Source::survey(path, work).map_err(|why| ledger.fail_file(why)).ok();
        Ok(records.into_iter().filter_map(read).collect())
    }

    /// Each input's outputs are called after it, with a number if several have one name. An input
    /// keeps the name that an earlier run gave it, and gets none if it is that run's output.
    fn name_outputs(&self, sources: &[Source], inputs: &HashSet<PathBuf>) -> Vec<Option<String>> {
        let places = |name: &str| -> Vec<_> {
            self.outputs.iter().map(|(format, to)| place_in(to, name, *format)).collect()
        };
        let other_input_at = |name: &str, source: &Source| {
            let place = files::real_path(&place_in(self.of(Format::Sgf)?, name, Format::Sgf));
            (inputs.contains(&place) && place != files::real_path(&source.path)).then_some(place)
        };
        let folder = self.of(Format::Sgf).map(files::real_path);
        let mut order: Vec<_> = sources.iter().enumerate().collect();
        order.sort_by_cached_key(|(_, source)| {
            !source.is_converted && files::real_path(&source.path).parent() == folder.as_deref()
        });

        // In lower case, since some file systems ignore it.
        let mut taken = HashSet::new();
        let (mut names, mut earlier_outputs) = (vec![None; sources.len()], HashSet::new());
        let is_in =
            |set: &HashSet<_>, source: &Source| set.contains(&files::real_path(&source.path));
        for (index, source) in order {
            let is_own = |place: &PathBuf| Output::is_own(place, source.subject);
            let earlier_name = files::names_like(&source.path)
                .filter(|name| !taken.contains(&name.to_lowercase()))
                .take_while(|name| places(name).iter().any(|place| place.exists()))
                .find(|name| match other_input_at(name, source) {
                    Some(other) => is_own(&other),
                    None => places(name).iter().any(is_own),
                });
            if let Some(name) = earlier_name.filter(|_| !is_in(&earlier_outputs, source)) {
                earlier_outputs.extend(other_input_at(&name, source));
                taken.insert(name.to_lowercase());
                names[index] = Some(name);
            }
        }
        for (source, name) in sources.iter().zip(&mut names) {
            if name.is_none() && !is_in(&earlier_outputs, source) {
                *name = files::names_like(&source.path).find(|name| {
                    other_input_at(name, source).is_none() && taken.insert(name.to_lowercase())
                });
            }
        }
        names
    }
}
