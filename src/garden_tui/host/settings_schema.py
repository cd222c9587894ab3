"""What the host checks in a settings file. One misfit makes it ignore the whole file.

A key that is not here is unknown to the host, or is dropped alone when its value is bad.
"""

from typing import Any

from garden_tui.host import hook_schema
from garden_tui.host.shapes import (
    COUNT,
    FLAG,
    LIST,
    NUMBER,
    OBJECT,
    TEXT,
    TEXTS,
    Misfit,
    each,
    either,
    list_of,
    map_of,
    number,
    one_of,
    record,
)

_TEXT_KEYS = """
    $schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory awsAuthRefresh
    awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl gcpAuthRefresh language
    minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage
    processWrapper proxyAuthHelper prUrlTemplate requiredMaximumVersion requiredMinimumVersion
    timeFormat timeZone
"""
_FLAG_KEYS = """
    agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp
    allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly
    allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled autoCompactEnabled
    autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled autoScrollEnabled autoUploadSessions
    bashEditDiffEnabled channelsEnabled disableAgentView disableAllHooks disableArtifact
    disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl
    disableReplyCheck disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit
    disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers enableArtifact
    enableWorkflows enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled
    forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy includeGitInstructions
    inputNeededNotifEnabled isolatePeerMachines precomputeCompactionEnabled prefersReducedMotion
    promptSuggestionEnabled remoteControlAtStartup respectGitignore respondToBashCommands
    showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries showTurnDuration
    skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight
    spinnerTipsEnabled switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills
    syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled
    useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled
    workflowKeywordTriggerEnabled wslInheritsWindowsSettings
"""
_LIST_KEYS = """
    allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers
    enabledMcpjsonServers fallbackModel httpHookAllowedEnvVars pluginSuggestionMarketplaces
"""
_NEVER_HOOKS = """
    additionalMarketplaces enabledPlugins env extraKnownMarketplaces lspServers managedMcpServers
    mcpServers modelSettings pluginConfigs skillOverrides
"""

_PERMISSIONS = record(
    **each("allow ask deny", LIST),
    **each("disableAutoMode disableBypassPermissionsMode", one_of("disable")),
    **each("blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories", FLAG),
    **each("denyInsteadOfPrompting webFetchAllowRulesSkipAsk", FLAG),
    additionalDirectories=TEXTS,
    defaultMode=one_of(
        "default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"
    ),
)
_SANDBOX = record(
    **each("enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands", FLAG),
    **each("enableWeakerNestedSandbox enableWeakerNetworkIsolation allowAppleEvents", FLAG),
    **each("allowNestedUserNamespaces allowNewRepositories allowManagedExcludedCommandsOnly", FLAG),
    excludedCommands=TEXTS,
    ignoreViolations=map_of(TEXTS),
    ripgrep=record("command", command=TEXT, args=TEXTS),
    network=record(
        **each("allowedDomains allowUnixSockets allowMachLookup trustGitOverSsh", TEXTS),
        **each("strictAllowlist allowManagedDomainsOnly allowAllUnixSockets", FLAG),
        **each("httpProxyPort socksProxyPort", NUMBER),
        allowLocalBinding=FLAG,
        allowLocalPorts=list_of(NUMBER),
        deniedDomains=TEXTS,
        tlsTerminate=OBJECT,
    ),
    filesystem=record(
        **each("allowRead allowWrite denyRead denyWrite", TEXTS),
        **each("allowManagedReadPathsOnly disabled", FLAG),
    ),
    credentials=record(
        files=list_of(record("path mode", path=TEXT, mode=one_of("deny", "mask"))),
        envVars=list_of(record("name mode", name=TEXT, mode=one_of("deny", "mask"))),
        awsPairs=list_of(OBJECT),
        allowPlaintextInject=FLAG,
        preset=one_of("standard", "none"),
        sigv4=OBJECT,
    ),
)
_SOURCE_KINDS = "url github git npm file directory skills-dir hostPattern pathPattern settings"
_SOURCE = record("source", source=one_of(*_SOURCE_KINDS.split()))
_OPTIONS = map_of(either(TEXT, NUMBER, FLAG, TEXTS))
SETTINGS = record(
    **each(_TEXT_KEYS, TEXT),
    **each(_FLAG_KEYS, FLAG),
    **each(_LIST_KEYS, TEXTS),
    **each("cleanupPeriodDays skillListingMaxDescChars", COUNT),
    **each("disableAutoMode disableDeepLinkRegistration", one_of("disable")),
    **each("managedSourcesBehavior parentSettingsBehavior", one_of("first-wins", "merge")),
    **each("blockedMarketplaces strictKnownMarketplaces", list_of(_SOURCE)),
    allowedChannelPlugins=list_of(record("marketplace plugin", marketplace=TEXT, plugin=TEXT)),
    attribution=either(FLAG, record(commit=TEXT, pr=TEXT, sessionUrl=FLAG)),
    autoMode=record(**each("allow soft_deny hard_deny environment", TEXTS), classifyAllShell=FLAG),
    autoUpdatesChannel=one_of("latest", "stable", "rc"),
    daemonColdStart=one_of("transient", "ask"),
    defaultShell=one_of("bash", "powershell"),
    defaultView=one_of("chat", "transcript"),
    desktopSessionCleanupPeriodDays=number("a whole number", lambda n: n >= 0 and n % 1 == 0),
    enabledPlugins=map_of(either(FLAG, TEXTS)),
    env=OBJECT,
    feedbackDrafts=one_of("notify", "quiet", "off"),
    feedbackSurveyRate=number("a number from 0 to 1", lambda n: 0 <= n <= 1),
    fileSuggestion=record("type command", type=one_of("command"), command=TEXT),
    forceLoginOrgUUID=either(TEXT, TEXTS),
    modelOverrides=map_of(TEXT),
    permissions=_PERMISSIONS,
    pluginConfigs=map_of(record(options=_OPTIONS, mcpServers=map_of(_OPTIONS))),
    remote=record(defaultEnvironmentId=TEXT),
    sandbox=_SANDBOX,
    skillListingBudgetFraction=number("a number above 0, up to 1", lambda n: 0 < n <= 1),
    skillOverrides=map_of(one_of("on", "name-only", "user-invocable-only", "off")),
    spinnerVerbs=record("mode verbs", mode=one_of("append", "replace"), verbs=TEXTS),
    sshConfigs=list_of(record("id name sshHost", **each("id name sshHost", TEXT))),
    statusLine=record(
        "type command",
        type=one_of("command"),
        command=TEXT,
        padding=NUMBER,
        hideVimModeIndicator=FLAG,
    ),
    tui=one_of("default", "fullscreen"),
    voice=record(enabled=FLAG, autoSubmit=FLAG, mode=one_of("hold", "tap")),
    workflowSizeGuideline=one_of("unrestricted", "small", "medium", "large"),
    worktree=record(symlinkDirectories=TEXTS, sparsePaths=TEXTS, baseRef=one_of("fresh", "head")),
)


def misfit(values: dict[str, Any]) -> Misfit | None:
    return (
        SETTINGS.misfit(values)
        or hook_schema.malformed(values.get("hooks"))
        or hook_schema.misplaced(values, _NEVER_HOOKS.split())
    )
