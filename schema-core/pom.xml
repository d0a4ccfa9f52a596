<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidemark</groupId>
    <artifactId>tidemark-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>schema-core</artifactId>
  <description>The scanner, profiles, schemas, the diff and the plug-in interfaces. Needs only the JDK.</description>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- One class uses the Vector API. The compiler always warns of that module, and has it only for its own release. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <excludes>
                <exclude>**/VectorIndexer.java</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>vectors</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/VectorIndexer.java</include>
              </includes>
              <release combine.self="override"/>
              <source>17</source>
              <target>17</target>
              <failOnWarning>false</failOnWarning>
              <showWarnings>false</showWarnings>
              <compilerArgs combine.children="append">
                <arg>--add-modules=jdk.incubator.vector</arg>
                <arg>-implicit:none</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The scanner's tests run once more with the index of strings, unless -Dtest has picked some. -->
    <profile>
      <id>vectors</id>
      <activation>
        <property>
          <name>!test</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>vectors</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>--add-exports=java.base/jdk.internal.module=ALL-UNNAMED -Dtidemark.index.always=true</argLine>
                  <includes>
                    <include>StringIndexTest</include>
                    <include>ScannerPropertiesTest</include>
                    <include>MessageInputTest</include>
                  </includes>
                  <reportNameSuffix>vectors</reportNameSuffix>
                </configuration>
              </execution>
              <!-- A processor with AVX-512 would otherwise never run the code for AVX2. -->
              <execution>
                <id>short-vectors</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>--add-exports=java.base/jdk.internal.module=ALL-UNNAMED -Dtidemark.index.always=true -XX:MaxVectorSize=32</argLine>
                  <includes>
                    <include>StringIndexTest</include>
                  </includes>
                  <reportNameSuffix>short-vectors</reportNameSuffix>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>fuzz</id>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
