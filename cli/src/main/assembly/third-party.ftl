Tidemark comes with these libraries, unchanged, in the folders under lib. Each is under its own licence, and
its makers' notices are in its jar, under META-INF, or at the address given. Its sources are on Maven Central.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.groupId}:${library.artifactId}:${library.version}
<#if library.url??>
  ${library.url}
</#if>
<#list library.licenses as licence>
  ${licence.name!"Licence"}<#if licence.url??>: ${licence.url}</#if>
</#list>
</#list>
