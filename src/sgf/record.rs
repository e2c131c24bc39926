//! One game of a file, as a path through its tree.

use super::tree::{Collection, Node, NodeId};

/// A game record: the nodes from a root down one variation.
#[derive(Clone, Debug)]
pub struct Record<'a> {
    file: &'a Collection,
    nodes: Vec<NodeId>,
}

impl Collection {
    /// The main line of each game.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        self.roots().iter().map(|&root| self.record_through(root))
    }

    /// The way from a root down to `node`, and on by the first variation at every fork.
    pub fn record_through(&self, node: NodeId) -> Record<'_> {
        let mut record = self.record_up_to(node);
        let first_child = |id: NodeId| self[id].children().first().copied();
        record.nodes.extend(std::iter::successors(first_child(node), |&id| first_child(id)));
        record
    }

    /// The way from a root down to `node`, and no further.
    pub fn record_up_to(&self, node: NodeId) -> Record<'_> {
        let mut nodes: Vec<_> = std::iter::successors(Some(node), |&id| self.parent(id)).collect();
        nodes.reverse();
        Record { file: self, nodes }
    }
}

/// The main line of the first game.
impl<'a> From<&'a Collection> for Record<'a> {
    fn from(file: &'a Collection) -> Self {
        file.record_through(Collection::ROOT)
    }
}

impl<'a> From<&Record<'a>> for Record<'a> {
    fn from(record: &Record<'a>) -> Self {
        record.clone()
    }
}

impl<'a> Record<'a> {
    pub fn root(&self) -> NodeId {
        self.nodes[0]
    }

    /// The root first.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = (NodeId, &'a Node)> {
        self.nodes.iter().map(|&id| (id, &self.file[id]))
    }

    /// The first value of a property that describes the whole game. It belongs in the root, but
    /// some programs write it later.
    pub fn game_info(&self, name: &str) -> Option<String> {
        let text = self.nodes().find_map(|(_, node)| node.first_text(name))?;
        Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// Whether `AP` names this program.
    pub(super) fn is_from(&self, application: &str) -> bool {
        self.file[self.root()].values("AP").any(|value| value.starts_with(application))
    }
}
