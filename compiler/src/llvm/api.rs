//! The part of LLVM's C API that we use, loaded from the toolchain's shared library.

#![allow(non_snake_case)]

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::path::Path;
use std::sync::OnceLock;

use libloading::Library;

/// Any `LLVM…Ref`.
pub type Raw = *mut c_void;
type Text = *const c_char;
type Message = *mut c_char;
type Bool = c_int;

static API: OnceLock<Api> = OnceLock::new();

/// Calls `LLVM$name`.
macro_rules! llvm {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let function = $crate::llvm::api::loaded().$name;
        #[allow(unused_unsafe, clippy::macro_metavars_in_unsafe)]
        // SAFETY: the signature is that of LLVM's headers, and the handles are live; see `llvm`.
        unsafe { function($($argument),*) }
    }};
}

pub fn loaded() -> &'static Api {
    API.get().expect("a `Context` is made only after LLVM is loaded")
}

/// The first library to load stays for the life of the process.
pub fn load(path: &Path) -> Result<(), libloading::Error> {
    if API.get().is_none() {
        // SAFETY: the caller has checked that this is LLVM.
        let api = Api::new(Box::leak(Box::new(unsafe { Library::new(path) }?)))?;
        API.get_or_init(|| api);
    }
    Ok(())
}

macro_rules! api {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        pub struct Api {
            pub library: &'static Library,
            $(pub $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
        }

        impl Api {
            fn new(library: &'static Library) -> Result<Self, libloading::Error> {
                // SAFETY: each type is that of LLVM's headers, and the library is never closed.
                unsafe { Ok(Self { library, $($name: *library.get(concat!("LLVM", stringify!($name)))?,)* }) }
            }
        }
    };
}

api! {
    InitializeNVPTXTargetInfo();
    InitializeNVPTXTarget();
    ParseCommandLineOptions(c_int, *const Text, Text);
    InitializeNVPTXTargetMC();
    InitializeNVPTXAsmPrinter();
    InstallFatalErrorHandler(extern "C" fn(Text));
    GetVersion(*mut c_uint, *mut c_uint, *mut c_uint);
    DisposeMessage(Message);
    GetErrorMessage(Raw) -> Message;
    DisposeErrorMessage(Message);

    ContextCreate() -> Raw;
    ContextDispose(Raw);
    ContextSetDiscardValueNames(Raw, Bool);
    ContextSetDiagnosticHandler(Raw, extern "C" fn(Raw, Raw), Raw);
    GetDiagInfoSeverity(Raw) -> c_int;
    GetDiagInfoDescription(Raw) -> Message;
    GetSyncScopeID(Raw, Text, usize) -> c_uint;

    CreateMemoryBufferWithMemoryRange(Text, usize, Text, Bool) -> Raw;
    CreateMemoryBufferWithMemoryRangeCopy(Text, usize, Text) -> Raw;
    GetBufferStart(Raw) -> Text;
    GetBufferSize(Raw) -> usize;
    DisposeMemoryBuffer(Raw);
    CreateBinary(Raw, Raw, *mut Message) -> Raw;
    DisposeBinary(Raw);
    ObjectFileCopySectionIterator(Raw) -> Raw;
    ObjectFileIsSectionIteratorAtEnd(Raw, Raw) -> Bool;
    MoveToNextSection(Raw);
    DisposeSectionIterator(Raw);
    GetSectionName(Raw) -> Text;
    GetSectionContents(Raw) -> Text;
    GetSectionSize(Raw) -> u64;

    ParseBitcodeInContext2(Raw, Raw, *mut Raw) -> Bool;
    ParseIRInContext(Raw, Raw, *mut Raw, *mut Message) -> Bool;
    GetBitcodeModuleInContext2(Raw, Raw, *mut Raw) -> Bool;
    WriteBitcodeToMemoryBuffer(Raw) -> Raw;
    CloneModule(Raw) -> Raw;
    DisposeModule(Raw);
    LinkModules2(Raw, Raw) -> Bool;
    VerifyModule(Raw, c_int, *mut Message) -> Bool;
    StripModuleDebugInfo(Raw) -> Bool;
    GetTarget(Raw) -> Text;
    SetTarget(Raw, Text);
    SetModuleDataLayout(Raw, Raw);
    SetModuleInlineAsm2(Raw, Text, usize);
    SetSourceFileName(Raw, Text, usize);
    GetFirstFunction(Raw) -> Raw;
    GetNextFunction(Raw) -> Raw;
    GetFirstGlobal(Raw) -> Raw;
    GetNextGlobal(Raw) -> Raw;
    GetFirstGlobalAlias(Raw) -> Raw;
    GetNextGlobalAlias(Raw) -> Raw;
    AliasGetAliasee(Raw) -> Raw;
    GetNamedFunctionWithLength(Raw, Text, usize) -> Raw;
    GetNamedGlobalWithLength(Raw, Text, usize) -> Raw;
    GetNamedGlobalAlias(Raw, Text, usize) -> Raw;
    AddFunction(Raw, Text, Raw) -> Raw;
    AddGlobalInAddressSpace(Raw, Raw, Text, c_uint) -> Raw;
    DeleteFunction(Raw);
    DeleteGlobal(Raw);

    GetTargetFromTriple(Text, *mut Raw, *mut Message) -> Bool;
    CreateTargetMachine(Raw, Text, Text, Text, c_int, c_int, c_int) -> Raw;
    DisposeTargetMachine(Raw);
    CreateTargetDataLayout(Raw) -> Raw;
    DisposeTargetData(Raw);
    ABISizeOfType(Raw, Raw) -> u64;
    TargetMachineEmitToMemoryBuffer(Raw, Raw, c_int, *mut Message, *mut Raw) -> Bool;
    CreatePassBuilderOptions() -> Raw;
    PassBuilderOptionsSetInlinerThreshold(Raw, c_int);
    PassBuilderOptionsSetSLPVectorization(Raw, Bool);
    DisposePassBuilderOptions(Raw);
    RunPasses(Raw, Text, Raw, Raw) -> Raw;

    VoidTypeInContext(Raw) -> Raw;
    IntTypeInContext(Raw, c_uint) -> Raw;
    PointerTypeInContext(Raw, c_uint) -> Raw;
    ArrayType2(Raw, u64) -> Raw;
    FunctionType(Raw, *const Raw, c_uint, Bool) -> Raw;
    GetTypeKind(Raw) -> c_int;
    GetIntTypeWidth(Raw) -> c_uint;
    GetNumContainedTypes(Raw) -> c_uint;
    GetSubtypes(Raw, *mut Raw);
    PrintTypeToString(Raw) -> Message;

    TypeOf(Raw) -> Raw;
    GetValueName2(Raw, *mut usize) -> Text;
    SetValueName2(Raw, Text, usize);
    ReplaceAllUsesWith(Raw, Raw);
    GetFirstUse(Raw) -> Raw;
    GetNextUse(Raw) -> Raw;
    GetUser(Raw) -> Raw;
    GetNumOperands(Raw) -> c_int;
    GetOperand(Raw, c_uint) -> Raw;
    IsAFunction(Raw) -> Raw;
    IsAGlobalVariable(Raw) -> Raw;
    IsAInstruction(Raw) -> Raw;
    IsAInlineAsm(Raw) -> Raw;
    IsAConstant(Raw) -> Raw;
    IsAConstantInt(Raw) -> Raw;
    IsAConstantFP(Raw) -> Raw;
    IsAConstantDataArray(Raw) -> Raw;
    IsAConstantStruct(Raw) -> Raw;

    ConstInt(Raw, u64, Bool) -> Raw;
    ConstIntGetZExtValue(Raw) -> u64;
    SetOperand(Raw, u32, Raw);
    ConstRealGetDouble(Raw, *mut Bool) -> f64;
    ConstAllOnes(Raw) -> Raw;
    ConstNull(Raw) -> Raw;
    GetUndef(Raw) -> Raw;
    ConstArray2(Raw, *const Raw, u64) -> Raw;
    ConstAddrSpaceCast(Raw, Raw) -> Raw;
    GetAsString(Raw, *mut usize) -> Text;
    GetInlineAsm(Raw, Text, usize, Text, usize, Bool, Bool, c_int, Bool) -> Raw;
    GetInlineAsmAsmString(Raw, *mut usize) -> Text;

    IsDeclaration(Raw) -> Bool;
    GlobalGetValueType(Raw) -> Raw;
    GetLinkage(Raw) -> c_int;
    SetLinkage(Raw, c_int);
    SetVisibility(Raw, c_int);
    SetSection(Raw, Text);
    SetUnnamedAddress(Raw, c_int);
    SetComdat(Raw, Raw);
    GetAlignment(Raw) -> c_uint;
    SetAlignment(Raw, c_uint);
    GetInitializer(Raw) -> Raw;
    SetInitializer(Raw, Raw);
    IsGlobalConstant(Raw) -> Bool;
    SetGlobalConstant(Raw, Bool);
    SetExternallyInitialized(Raw, Bool);

    CountParams(Raw) -> c_uint;
    GetParam(Raw, c_uint) -> Raw;
    SetFunctionCallConv(Raw, c_uint);
    HasPersonalityFn(Raw) -> Bool;
    SetPersonalityFn(Raw, Raw);
    GetEnumAttributeKindForName(Text, usize) -> c_uint;
    CreateEnumAttribute(Raw, c_uint, u64) -> Raw;
    CreateTypeAttribute(Raw, c_uint, Raw) -> Raw;
    CreateStringAttribute(Raw, Text, c_uint, Text, c_uint) -> Raw;
    AddAttributeAtIndex(Raw, c_uint, Raw);
    GetEnumAttributeAtIndex(Raw, c_uint, c_uint) -> Raw;
    GetStringAttributeAtIndex(Raw, c_uint, Text, c_uint) -> Raw;
    RemoveEnumAttributeAtIndex(Raw, c_uint, c_uint);
    RemoveStringAttributeAtIndex(Raw, c_uint, Text, c_uint);
    AddCallSiteAttribute(Raw, c_uint, Raw);
    GetCallSiteEnumAttribute(Raw, c_uint, c_uint) -> Raw;
    GetEnumAttributeValue(Raw) -> u64;
    GetStringAttributeValue(Raw, *mut c_uint) -> Text;
    SetMetadata(Raw, c_uint, Raw);
    VectorType(Raw, c_uint) -> Raw;
    RemoveCallSiteEnumAttribute(Raw, c_uint, c_uint);

    GetFirstBasicBlock(Raw) -> Raw;
    GetNextBasicBlock(Raw) -> Raw;
    AppendBasicBlockInContext(Raw, Raw, Text) -> Raw;
    RemoveBasicBlockFromParent(Raw);
    AppendExistingBasicBlock(Raw, Raw);
    GetBasicBlockParent(Raw) -> Raw;
    BasicBlockAsValue(Raw) -> Raw;
    GetBasicBlockTerminator(Raw) -> Raw;
    GetNumSuccessors(Raw) -> c_uint;
    GetSuccessor(Raw, c_uint) -> Raw;
    SetSuccessor(Raw, c_uint, Raw);
    GetFirstInstruction(Raw) -> Raw;
    GetNextInstruction(Raw) -> Raw;
    GetInstructionParent(Raw) -> Raw;
    GetInstructionOpcode(Raw) -> c_int;
    InstructionEraseFromParent(Raw);
    InstructionRemoveFromParent(Raw);
    GetCalledValue(Raw) -> Raw;
    GetCalledFunctionType(Raw) -> Raw;
    GetNumArgOperands(Raw) -> c_uint;
    GetFCmpPredicate(Raw) -> c_int;
    CanValueUseFastMathFlags(Raw) -> Bool;
    GetFastMathFlags(Raw) -> c_uint;
    GetMetadata(Raw, c_uint) -> Raw;
    IsAArgument(Raw) -> Raw;
    GetParamParent(Raw) -> Raw;
    GetVisibility(Raw) -> c_int;
    GetModuleDataLayout(Raw) -> Raw;
    PointerSize(Raw) -> c_uint;
    OffsetOfElement(Raw, Raw, c_uint) -> u64;
    DISubprogramGetLine(Raw) -> c_uint;
    IsAtomic(Raw) -> Bool;
    IsAtomicSingleThread(Raw) -> Bool;
    SetAtomicSyncScopeID(Raw, c_uint);
    GetVolatile(Raw) -> Bool;
    SetVolatile(Raw, Bool);
    GetIncomingBlock(Raw, c_uint) -> Raw;
    IsAFreezeInst(Raw) -> Raw;
    IsAPHINode(Raw) -> Raw;
    IsALoadInst(Raw) -> Raw;
    IsAAllocaInst(Raw) -> Raw;
    IsAReturnInst(Raw) -> Raw;
    IsAStoreInst(Raw) -> Raw;
    IsABitCastInst(Raw) -> Raw;
    IsAExtractValueInst(Raw) -> Raw;
    GetIndices(Raw) -> *const c_uint;

    CreateBuilderInContext(Raw) -> Raw;
    DisposeBuilder(Raw);
    PositionBuilderAtEnd(Raw, Raw);
    PositionBuilderBefore(Raw, Raw);
    BuildCall2(Raw, Raw, Raw, *const Raw, c_uint, Text) -> Raw;
    GetAllocatedType(Raw) -> Raw;
    InstructionClone(Raw) -> Raw;
    InsertIntoBuilder(Raw, Raw);
    GEPGetNoWrapFlags(Raw) -> c_uint;
    GEPSetNoWrapFlags(Raw, c_uint);
    BuildPtrToInt(Raw, Raw, Raw, Text) -> Raw;
    BuildAlloca(Raw, Raw, Text) -> Raw;
    BuildStore(Raw, Raw, Raw) -> Raw;
    BuildLoad2(Raw, Raw, Raw, Text) -> Raw;
    BuildInBoundsGEP2(Raw, Raw, Raw, *const Raw, c_uint, Text) -> Raw;
    BuildICmp(Raw, c_int, Raw, Raw, Text) -> Raw;
    BuildSelect(Raw, Raw, Raw, Raw, Text) -> Raw;
    BuildFreeze(Raw, Raw, Text) -> Raw;
    BuildBr(Raw, Raw) -> Raw;
    BuildCondBr(Raw, Raw, Raw, Raw) -> Raw;
    BuildPhi(Raw, Raw, *const c_char) -> Raw;
    AddIncoming(Raw, *const Raw, *const Raw, c_uint);
    BuildRet(Raw, Raw) -> Raw;
    BuildRetVoid(Raw) -> Raw;
    BuildBinOp(Raw, c_int, Raw, Raw, Text) -> Raw;
    BuildUnreachable(Raw) -> Raw;
    BuildCast(Raw, c_int, Raw, Raw, Text) -> Raw;
    BuildFCmp(Raw, c_int, Raw, Raw, Text) -> Raw;
    BuildExtractValue(Raw, Raw, u32, Text) -> Raw;
    BuildInsertValue(Raw, Raw, Raw, u32, Text) -> Raw;
    BuildExtractElement(Raw, Raw, Raw, Text) -> Raw;
    BuildInsertElement(Raw, Raw, Raw, Raw, Text) -> Raw;
    GetVectorSize(Raw) -> c_uint;
    HalfTypeInContext(Raw) -> Raw;
    ConstReal(Raw, f64) -> Raw;

    GetSubprogram(Raw) -> Raw;
    SetSubprogram(Raw, Raw);
    InstructionGetDebugLoc(Raw) -> Raw;
    InstructionSetDebugLoc(Raw, Raw);
    DILocationGetLine(Raw) -> c_uint;
    DILocationGetColumn(Raw) -> c_uint;
    DILocationGetScope(Raw) -> Raw;
    DILocationGetInlinedAt(Raw) -> Raw;
    DIScopeGetFile(Raw) -> Raw;
    DIFileGetFilename(Raw, *mut c_uint) -> Text;
    DIFileGetDirectory(Raw, *mut c_uint) -> Text;
    GetMetadataKind(Raw) -> c_uint;
    MetadataAsValue(Raw, Raw) -> Raw;
    ValueAsMetadata(Raw) -> Raw;
    GetMDString(Raw, *mut c_uint) -> Text;
}
