<?xml version="1.0" encoding="UTF-8"?>
<!-- The JDBC driver of HiveServer. No build includes this pom: MavenClassPath resolves it when a test needs it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.tidemark.testkit</groupId>
  <artifactId>hive-jdbc</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.hive</groupId>
      <artifactId>hive-jdbc</artifactId>
      <version>4.0.1</version>
      <classifier>standalone</classifier>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <!-- Hive's POMs name these repositories. Nothing is needed from them, so they are switched off by id. -->
  <repositories>
    <repository>
      <id>repository-release</id>
      <url>https://unused.invalid/</url>
      <releases>
        <enabled>false</enabled>
      </releases>
      <snapshots>
        <enabled>false</enabled>
      </snapshots>
    </repository>
    <repository>
      <id>shibboleth</id>
      <url>https://unused.invalid/</url>
      <releases>
        <enabled>false</enabled>
      </releases>
      <snapshots>
        <enabled>false</enabled>
      </snapshots>
    </repository>
  </repositories>
</project>
