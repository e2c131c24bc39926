//! The tree of a file, and its text. Nodes sit in one list, so no walk or drop recurses.

use std::fmt;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Property {
    pub name: String,
    /// With their escapes, because only a property's type says what those mean.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub(super) properties: Vec<Property>,
    pub(super) children: Vec<NodeId>,
}

impl Node {
    pub fn children(&self) -> &[NodeId] {
        &self.children
    }

    /// The name of each property.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().map(|property| property.name.as_str())
    }

    /// The escaped values of every property called `name`.
    pub(super) fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.properties.iter().filter(move |property| property.name == name);
        named.flat_map(|property| &property.values).map(String::as_str)
    }

    /// The plain text of a property. Repeats of it become paragraphs.
    pub fn text(&self, name: &str) -> Option<String> {
        self.values(name).map(unescape).reduce(|all, next| all + "\n\n" + &next)
    }

    /// The plain text of a property's first value that is not blank.
    pub(super) fn first_text(&self, name: &str) -> Option<String> {
        self.values(name).map(unescape).find(|text| !text.trim().is_empty())
    }

    /// Adds a paragraph to a property's text.
    pub(super) fn append(&mut self, name: &str, paragraph: String) {
        let paragraphs: Vec<_> = self.text(name).into_iter().chain([paragraph]).collect();
        self.set(name, [paragraphs.join("\n\n")]);
    }

    /// Gives a property these plain texts in place of what it had.
    pub fn set(&mut self, name: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        let values: Vec<_> = texts.into_iter().map(|text| escape(text.as_ref())).collect();
        let place = self.properties.iter().position(|property| property.name == name);
        self.properties.retain(|property| property.name != name);
        if !values.is_empty() {
            let place = place.unwrap_or(self.properties.len());
            self.properties.insert(place, Property { name: name.to_owned(), values });
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(";")?;
        self.properties.iter().try_for_each(|Property { name, values }| {
            f.write_str(name)?;
            values.iter().try_for_each(|value| write!(f, "[{value}]"))
        })
    }
}

/// Every game of a file: at least one. It prints as SGF.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Collection {
    nodes: Vec<Node>,
    parents: Vec<Option<NodeId>>,
    roots: Vec<NodeId>,
    /// What stood before, between and after the games, such as a mail header. It is not printed.
    pub stray_text: String,
    /// Whether the file had another format than SGF.
    pub is_converted: bool,
}

impl Collection {
    /// The root of the first game.
    pub const ROOT: NodeId = NodeId(0);

    /// No game yet. The caller must add one.
    pub(super) fn empty() -> Self {
        Self {
            nodes: Vec::new(),
            parents: Vec::new(),
            roots: Vec::new(),
            stray_text: String::new(),
            is_converted: false,
        }
    }

    pub fn roots(&self) -> &[NodeId] {
        &self.roots
    }

    /// Adds an empty node as the last child of `parent`, or as the root of a new game.
    pub fn add(&mut self, parent: Option<NodeId>) -> NodeId {
        let id = NodeId(self.nodes.len());
        self.nodes.push(Node::default());
        self.parents.push(parent);
        parent.map_or(&mut self.roots, |parent| &mut self.nodes[parent.0].children).push(id);
        id
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.parents[node.0]
    }

    /// Makes the way from the root to `node` the main line of its game.
    pub(super) fn promote(&mut self, mut node: NodeId) {
        while let Some(parent) = self.parent(node) {
            self[parent].children.sort_by_key(|&child| child != node);
            node = parent;
        }
    }

    /// Keeps those variations after `node` that `keeps` accepts.
    pub fn retain_children(&mut self, node: NodeId, mut keeps: impl FnMut(&Self, NodeId) -> bool) {
        let mut children = self[node].children.clone();
        children.retain(|&child| keeps(self, child));
        self[node].children = children;
    }
}

impl Index<NodeId> for Collection {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl IndexMut<NodeId> for Collection {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0]
    }
}

impl fmt::Display for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A node opens a bracket, and a `None` closes one.
        let bracketed = |&id| [None, Some(id)];
        let mut pending: Vec<_> = self.roots.iter().rev().flat_map(bracketed).collect();
        let mut line_break = "";
        while let Some(next) = pending.pop() {
            let Some(mut id) = next else {
                f.write_str(")")?;
                continue;
            };
            write!(f, "{line_break}({}", self[id])?;
            line_break = "\n";
            while let [only] = self[id].children[..] {
                id = only;
                write!(f, "\n{}", self[id])?;
            }
            pending.extend(self[id].children.iter().rev().flat_map(bracketed));
        }
        f.write_str("\n")
    }
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}

/// Takes out escapes and soft line breaks.
pub(super) fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut chars = value.chars().peekable();
    while let Some(c) = chars.next() {
        match if c == '\\' { chars.next() } else { Some(c) } {
            Some('\r') if c == '\\' => drop(chars.next_if_eq(&'\n')),
            Some('\n') if c == '\\' => drop(chars.next_if_eq(&'\r')),
            kept => text.extend(kept),
        }
    }
    text
}
