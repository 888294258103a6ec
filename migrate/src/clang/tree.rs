//! clang's JSON dump as a compact tree.

use std::collections::HashMap;
use std::fmt;
use std::io::Read;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

/// How deep expressions and statements may nest. The dump's size grows with the square of this.
pub const MAX_DEPTH: usize = 1000;

pub type NodeId = u64;

/// A token in one of the files that clang read.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Position {
    pub file: u32,
    pub offset: u32,
    pub length: u32,
}

/// Where a token is used and where it is written. The two differ in a macro.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub used: Position,
    pub spelled: Position,
}

#[derive(Clone, Debug, Deserialize)]
pub struct TypeName {
    #[serde(rename = "qualType")]
    pub written: String,
    /// Present if the outermost part of `written` is another name for something.
    #[serde(rename = "desugaredQualType")]
    pub desugared: Option<String>,
    /// The typedef, if that is what the outermost part is.
    #[serde(default, rename = "typeAliasDeclId", deserialize_with = "read_id")]
    pub alias: Option<NodeId>,
}

impl TypeName {
    pub fn plain(&self) -> &str {
        self.desugared.as_ref().unwrap_or(&self.written)
    }
}

#[derive(Debug, Default)]
pub struct Node {
    pub id: NodeId,
    /// Empty for an absent child, such as the condition of `for (;;)`.
    pub kind: String,
    pub name_location: Option<Location>,
    pub begin: Option<Location>,
    pub end: Option<Location>,
    pub ty: Option<TypeName>,
    pub inner: Vec<Node>,
    attributes: Vec<(&'static str, Value)>,
    links: Vec<(&'static str, Node)>,
}

const ATTRIBUTES: &str = "name value opcode castKind valueCategory isArrow isPostfix isImplicit \
    isInvalid isBitfield isConstexpr isPack isExpr mangledName previousDecl parentDeclContextId \
    referencedMemberDecl storageClass tagUsed completeDefinition explicitlyDefaulted virtual \
    computeLHSType argType ctorType baseInit delegatingInit fixedUnderlyingType bases elidable \
    zeroing hasElse hasInit hasVar init qualifiers size declId targetLabelDeclId constexpr \
    isGNURange definitionData isArray isPlacement hasInClassInitializer";
const LINKS: [&str; 5] = ["referencedDecl", "decl", "anyInit", "field", "defaultArg"];

impl Node {
    pub fn attribute(&self, key: &str) -> Option<&Value> {
        self.attributes.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    pub fn text(&self, key: &str) -> &str {
        self.attribute(key).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.attribute(key).is_some_and(|value| value == true)
    }

    pub fn id_in(&self, key: &str) -> Option<NodeId> {
        parse_id(self.text(key))
    }

    pub fn type_in(&self, key: &str) -> Option<TypeName> {
        TypeName::deserialize(self.attribute(key)?).ok()
    }

    /// A summary of another node that this one names.
    pub fn link(&self, key: &str) -> Option<&Node> {
        self.links.iter().find(|(name, _)| *name == key).map(|(_, node)| node)
    }

    pub fn name(&self) -> &str {
        self.text("name")
    }

    pub fn type_text(&self) -> &str {
        self.ty.as_ref().map_or("", TypeName::plain)
    }

    pub fn position(&self) -> Option<Position> {
        self.name_location.or(self.begin).map(|location| location.used)
    }

    /// The file and the bytes that the node covers.
    pub fn extent(&self) -> Option<(u32, std::ops::Range<u32>)> {
        let (begin, end) = (self.begin?.used, self.end?.used);
        (begin.file == end.file).then_some((begin.file, begin.offset..end.offset + end.length))
    }

    pub fn children<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Node> {
        self.inner.iter().filter(move |child| child.kind == kind)
    }

    pub fn has(&self, kind: &str) -> bool {
        self.children(kind).next().is_some()
    }

    /// The initialiser of a variable, a field, a parameter or an enumerator.
    pub fn initializer(&self) -> Option<&Node> {
        self.inner.iter().find(|child| child.attribute("valueCategory").is_some())
    }

    pub fn is_function(&self) -> bool {
        self.kind == "FunctionDecl" || self.is_member_function()
    }

    pub fn is_member_function(&self) -> bool {
        let kinds =
            ["CXXMethodDecl", "CXXConstructorDecl", "CXXConversionDecl", "CXXDestructorDecl"];
        kinds.contains(&self.kind.as_str())
    }

    pub fn is_record(&self) -> bool {
        self.kind == "CXXRecordDecl" || self.kind == "ClassTemplateSpecializationDecl"
    }

    pub fn is_variable(&self) -> bool {
        ["VarDecl", "VarTemplateSpecializationDecl", "DecompositionDecl"]
            .contains(&self.kind.as_str())
    }

    pub fn is_place(&self) -> bool {
        matches!(self.text("valueCategory"), "lvalue" | "xvalue")
    }

    pub fn body(&self) -> Option<&Node> {
        self.children("CompoundStmt").next()
    }

    /// The expression without what changes neither its value nor its type.
    pub fn bare(&self) -> &Node {
        match (self.kind.as_str(), self.inner.last()) {
            (
                "ParenExpr" | "ExprWithCleanups" | "CXXBindTemporaryExpr" | "ConstantExpr",
                Some(inner),
            ) => inner.bare(),
            ("ImplicitCastExpr", Some(inner)) if self.text("castKind") == "NoOp" => inner.bare(),
            _ => self,
        }
    }

    /// The operand, if this is a cast of that kind.
    pub fn cast_operand(&self, kind: &str) -> Option<&Node> {
        let bare = self.bare();
        bare.inner.last().filter(|_| bare.text("castKind") == kind).map(Node::bare)
    }

    /// The declaration that this expression names.
    pub fn named(&self) -> Option<NodeId> {
        self.bare().link("referencedDecl").map(|declaration| declaration.id)
    }

    /// Visits this node and all below it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.inner.iter().for_each(|child| child.walk(visit));
    }

    pub fn contains(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.inner.iter().any(|child| child.contains(test))
    }
}

fn parse_id(text: &str) -> Option<NodeId> {
    NodeId::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}

fn read_id<'de, D: de::Deserializer<'de>>(json: D) -> Result<Option<NodeId>, D::Error> {
    Ok(parse_id(&String::deserialize(json)?))
}

/// Returns the tree, and the names of the files that its positions count.
pub fn read(dump: impl Read) -> serde_json::Result<(Node, Vec<String>)> {
    let mut json = serde_json::Deserializer::from_reader(std::io::BufReader::new(dump));
    json.disable_recursion_limit();
    let keys = ATTRIBUTES.split_whitespace().map(|key| (key, Key::Attribute(key)));
    let keys = keys.chain(LINKS.map(|key| (key, Key::Link(key)))).chain([
        ("id", Key::Id),
        ("kind", Key::Kind),
        ("type", Key::Type),
        ("loc", Key::Location),
        ("range", Key::Range),
        ("inner", Key::Inner),
        ("array_filler", Key::Filler),
    ]);
    let mut reader = Reader { keys: keys.collect(), files: Vec::new(), file: 0, depth: 0 };
    Ok((NodeSeed(&mut reader).deserialize(&mut json)?, reader.files))
}

#[derive(Clone, Copy)]
enum Key {
    Id,
    Kind,
    Type,
    Location,
    Range,
    Inner,
    Filler,
    Attribute(&'static str),
    Link(&'static str),
}

struct Reader {
    keys: HashMap<&'static str, Key>,
    files: Vec<String>,
    /// The dump names a file only where it changes.
    file: u32,
    depth: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawLocation {
    offset: Option<u32>,
    file: Option<String>,
    #[serde(default)]
    tok_len: u32,
    spelling_loc: Option<Box<RawLocation>>,
    expansion_loc: Option<Box<RawLocation>>,
}

#[derive(Deserialize)]
struct RawRange {
    begin: RawLocation,
    end: RawLocation,
}

impl Reader {
    fn position(&mut self, raw: RawLocation) -> Option<Position> {
        if let Some(name) = raw.file {
            let known = self.files.iter().position(|file| *file == name);
            self.file = known.unwrap_or(self.files.len()) as u32;
            self.files.extend(known.is_none().then_some(name));
        }
        Some(Position { file: self.file, offset: raw.offset?, length: raw.tok_len })
    }

    fn location(&mut self, mut raw: RawLocation) -> Option<Location> {
        let (Some(spelled), Some(used)) = (raw.spelling_loc.take(), raw.expansion_loc.take())
        else {
            return self.position(raw).map(|used| Location { used, spelled: used });
        };
        let (spelled, used) = (self.position(*spelled), self.position(*used));
        Some(Location { spelled: spelled?, used: used? })
    }
}

struct KeySeed<'a>(&'a Reader);
struct NodeSeed<'a>(&'a mut Reader);
struct ListSeed<'a>(&'a mut Reader);

macro_rules! seed {
    ($seed:ident: $value:ty, $what:literal, $($visit:tt)+) => {
        impl<'de> DeserializeSeed<'de> for $seed<'_> {
            type Value = $value;

            fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<$value, D::Error> {
                json.deserialize_any(self)
            }
        }

        impl<'de> Visitor<'de> for $seed<'_> {
            type Value = $value;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str($what)
            }

            $($visit)+
        }
    };
}

seed! { KeySeed: Option<Key>, "a key",
    fn visit_str<E>(self, key: &str) -> Result<Option<Key>, E> {
        Ok(self.0.keys.get(key).copied())
    }
}

seed! { ListSeed: Vec<Node>, "a list of nodes",
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Node>, A::Error> {
        self.0.depth += 1;
        if self.0.depth > MAX_DEPTH {
            return Err(de::Error::custom("too deep"));
        }
        let mut nodes = Vec::new();
        while let Some(node) = list.next_element_seed(NodeSeed(self.0))? {
            if !node.kind.ends_with("Comment") {
                nodes.push(node);
            }
        }
        nodes.shrink_to_fit();
        self.0.depth -= 1;
        Ok(nodes)
    }
}

seed! { NodeSeed: Node, "a node",
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Node, A::Error> {
        read_node(self.0, map)
    }
}

fn read_node<'de, A: MapAccess<'de>>(reader: &mut Reader, mut map: A) -> Result<Node, A::Error> {
    let mut node = Node::default();
    while let Some(key) = map.next_key_seed(KeySeed(reader))? {
        match key {
            Some(Key::Id) => node.id = parse_id(&map.next_value::<String>()?).unwrap_or_default(),
            Some(Key::Kind) => node.kind = map.next_value()?,
            Some(Key::Type) => node.ty = Some(map.next_value()?),
            Some(Key::Location) => node.name_location = reader.location(map.next_value()?),
            Some(Key::Range) => {
                let RawRange { begin, end } = map.next_value()?;
                (node.begin, node.end) = (reader.location(begin), reader.location(end));
            }
            Some(Key::Inner) => node.inner.extend(map.next_value_seed(ListSeed(reader))?),
            // The list holds the filler, and then the elements that were written.
            Some(Key::Filler) => {
                let mut nodes = map.next_value_seed(ListSeed(reader))?.into_iter();
                node.links.extend(nodes.next().map(|filler| ("filler", filler)));
                node.inner.extend(nodes);
            }
            Some(Key::Attribute(key)) => node.attributes.push((key, map.next_value()?)),
            Some(Key::Link(key)) => node.links.push((key, map.next_value_seed(NodeSeed(reader))?)),
            None => drop(map.next_value::<IgnoredAny>()?),
        }
    }
    node.attributes.shrink_to_fit();
    node.links.shrink_to_fit();
    Ok(node)
}
